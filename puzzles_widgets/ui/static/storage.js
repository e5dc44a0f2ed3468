// JSON values in the browser's storage, which may be full, damaged or forbidden.

// The action's result, or `otherwise` if it throws.
function attempt(action, otherwise = null) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

// Null where it is forbidden.
const browserStorage = attempt(() => localStorage);

// The values in one storage whose keys have one prefix. No method throws, even if `storage` is null.
class JsonStorage {
  #storage;
  #prefix;

  constructor(storage, prefix) {
    this.#storage = storage;
    this.#prefix = prefix;
  }

  // A value as it is stored, or null.
  text(key) {
    return attempt(() => this.#storage.getItem(this.#prefix + key));
  }

  // Null if the value is missing or damaged.
  read(key) {
    return attempt(() => JSON.parse(this.text(key)));
  }

  // Says whether it could.
  write(key, value) {
    return attempt(() => {
      this.#storage.setItem(this.#prefix + key, JSON.stringify(value));
      return true;
    }, false);
  }

  erase(key) {
    attempt(() => this.#storage.removeItem(this.#prefix + key));
  }
}
