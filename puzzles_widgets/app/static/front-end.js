// Starts Voila's front end on a kernel.

import { baseUrl } from "./tab.js";

const staticUrl = new URL("..", import.meta.url).pathname;

// Voila would load most of JupyterLab, at over half of a page's bytes. No game shows these parts.
const UNUSED_PLUGINS = /^@jupyterlab\/(?!rendermime).*-extension$/;
const UNUSED_LIBRARIES = [
  "@jupyterlab/apputils",
  "@jupyterlab/codemirror",
  "@jupyterlab/console",
  "@jupyterlab/docregistry",
  "@jupyterlab/logconsole",
  "@jupyterlab/mainmenu",
  "@jupyterlab/notebook",
  "@jupyterlab/outputarea",
  "@jupyterlab/settingregistry",
  "@jupyterlab/ui-components",
  "@lumino/datagrid",
  "react",
  "react-dom",
  "style-mod",
];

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
      if (UNUSED_PLUGINS.test(name)) version.get = () => () => ({ __esModule: true, default: [] });
      if (UNUSED_LIBRARIES.includes(name)) version.get = () => standIn;
    }
  }
}

// Returns its widget manager.
export async function startVoila(kernelId) {
  const config = document.getElementById("jupyter-config-data");
  config.textContent = JSON.stringify({
    ...JSON.parse(config.textContent),
    baseUrl,
    kernelId,
    fullStaticUrl: `${staticUrl}voila`,
    fullLabextensionsUrl: `${staticUrl}extensions`,
  });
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
  return window.jupyterapp.widgetManager;
}
