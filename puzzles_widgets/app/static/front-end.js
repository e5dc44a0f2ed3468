// Starts Voila's front end on a kernel.

import { baseUrl } from "./tab.js";

const staticUrl = new URL("..", import.meta.url).pathname;

// Returns its widget manager.
export async function startVoila(kernelId) {
  const config = document.getElementById("jupyter-config-data");
  config.textContent = JSON.stringify({
    ...JSON.parse(config.textContent),
    baseUrl,
    kernelId,
    fullStaticUrl: `${staticUrl}voila`,
    fullLabextensionsUrl: `${staticUrl}extensions`,
    fullMathjaxUrl: `${staticUrl}page/no-mathjax.js`,
  });
  // Voila starts on the page's load event, which may be over by now.
  const listen = window.addEventListener;
  window.addEventListener = (type, ...rest) =>
    type === "load" ? setTimeout(rest[0]) : listen.call(window, type, ...rest);
  const src = `${staticUrl}voila/voila.js`;
  document.head.append(Object.assign(document.createElement("script"), { src }));
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 50));
  window.addEventListener = listen;
  return window.jupyterapp.widgetManager;
}
