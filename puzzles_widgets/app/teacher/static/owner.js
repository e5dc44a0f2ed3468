// A tab's matches and its place are one pupil's. The next on a shared tablet must not get them.
try {
  const prefix = `puzzles-widgets:${new URL(".", location.href).pathname}:`;
  if (sessionStorage.getItem(`${prefix}pupil`) !== "{{ pupil }}") {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefix)) sessionStorage.removeItem(key);
    sessionStorage.setItem(`${prefix}pupil`, "{{ pupil }}");
  }
} catch (forbidden) {}
