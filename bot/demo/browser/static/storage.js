// State that survives a reload. Keys have the player's path as a prefix, since a new tab can inherit the storage.

const buildKey = (name) => `${location.pathname}${name}`;

export function loadValue(name, defaultValue) {
  return JSON.parse(sessionStorage.getItem(buildKey(name))) ?? defaultValue;
}

export function saveValue(name, value) {
  sessionStorage.setItem(buildKey(name), JSON.stringify(value));
}

export function deleteValue(name) {
  sessionStorage.removeItem(buildKey(name));
}
