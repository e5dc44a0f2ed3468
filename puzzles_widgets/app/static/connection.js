// Tells whether the kernel can be heard.

const HEARTBEAT_MS = 10000;

// Calls onChange(false) when the connection is lost, and onChange(true) if it was only silent.
export function watchConnection(kernel, onChange) {
  let timer;
  let isLost = false;
  let hasConnected = kernel.connectionStatus === "connected";

  function report(isHeard) {
    if (isLost === isHeard) onChange(isHeard);
    isLost = !isHeard;
  }

  function after(ms, run) {
    clearTimeout(timer);
    timer = setTimeout(() => kernel.isDisposed || run(), ms);
  }

  // A network that has gone away closes no socket.
  function ask(patience) {
    after(patience, () => report(false));
    kernel.requestKernelInfo().catch(() => {});
  }

  // Any message will do: the answer itself may be queued behind many others.
  function hear() {
    report(true);
    after(HEARTBEAT_MS, () => ask(HEARTBEAT_MS));
  }

  kernel.anyMessage.connect((_, { direction }) => direction === "recv" && hear());
  kernel.connectionStatusChanged.connect((_, status) => {
    hasConnected ||= status === "connected";
    if (status === "connected" || (status === "connecting" && !hasConnected)) return;
    // Reconnecting would miss what was painted meanwhile. A reload paints it all.
    setTimeout(() => kernel.dispose());
    report(false);
  });
  addEventListener("offline", () => kernel.isDisposed || ask(HEARTBEAT_MS / 10));
  // A page that is kept for Back must not hold its socket.
  addEventListener("pagehide", () => kernel.dispose());
  hear();
}
