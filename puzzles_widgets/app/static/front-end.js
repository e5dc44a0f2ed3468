// Starts Voila's front end on a kernel.

import { baseUrl } from "./tab.js";

const staticUrl = new URL("..", import.meta.url).pathname;
const configElement = document.getElementById("jupyter-config-data");
const config = JSON.parse(configElement.textContent);

const noPlugins = () => ({ __esModule: true, default: [] });

// Something that can be called, extended and asked for any name, and does nothing.
function standIn() {
  const isOwn = (own, name) => name in own || name === "then" || typeof name === "symbol";
  const get = (own, name) => (isOwn(own, name) ? own[name] : standIn());
  return new Proxy(function () {}, { get, apply: standIn });
}

// Voila and the extensions get all their libraries from one table, webpack's share scope.
function leaveOutUnused(webpack) {
  webpack.I("default"); // fills it
  for (const [name, versions] of Object.entries(webpack.S.default)) {
    for (const version of Object.values(versions)) {
      if (name.match(config.unusedPlugins)) version.get = () => noPlugins;
      if (config.unusedLibraries.includes(name)) version.get = () => standIn;
    }
  }
}

// Voila would wait two seconds for a widget's model. If a busy device overslept just as the model
// came, it would say "model not found" for good.
async function showWidgets(manager, outputs) {
  if (!manager.restoredStatus) await new Promise((resolve) => manager.restored.connect(resolve));
  for (const { place, model } of outputs) {
    const renderer = manager.rendermime.createRenderer(Object.keys(model.data)[0]);
    renderer.addClass("jp-OutputArea-output");
    renderer.constructor.attach(renderer, place);
    renderer.renderModel(model);
  }
}

// The widgets that the page asks Voila to show, taken out of its sight.
function takeOutputs() {
  const scripts = document.querySelectorAll('script[type="application/vnd.voila.cell-output+json"]');
  return [...scripts].map((script) => {
    const place = script.parentElement;
    script.remove();
    return { place, model: JSON.parse(script.text) };
  });
}

// Returns its widget manager.
export async function startVoila(kernelId) {
  configElement.textContent = JSON.stringify({
    ...config,
    baseUrl,
    kernelId,
    fullStaticUrl: `${staticUrl}voila`,
    fullLabextensionsUrl: `${staticUrl}extensions`,
  });
  const outputs = takeOutputs();
  // webpack runs the chunks that it finds waiting before it starts Voila.
  (window.webpackChunk_JUPYTERLAB_CORE_OUTPUT ??= []).push([["leave-out"], {}, leaveOutUnused]);
  // Voila starts on the page's load event, which may be over by now.
  const listen = window.addEventListener;
  window.addEventListener = (type, ...rest) =>
    type === "load" ? setTimeout(rest[0]) : listen.call(window, type, ...rest);
  const src = `${staticUrl}voila/voila.js`;
  document.head.append(Object.assign(document.createElement("script"), { src }));
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 50));
  window.addEventListener = listen;
  document.removeEventListener("contextmenu", window.jupyterapp); // its menu has been left out
  const manager = window.jupyterapp.widgetManager;
  if (manager) showWidgets(manager, outputs);
  return manager;
}
