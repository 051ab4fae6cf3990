// The values typed into a form that has not been submitted. They survive a reload, and an edit of their message.

import { deleteValue, loadValue, saveValue } from "./storage.js";

const listInputs = (form) => [...form.querySelectorAll('input:not([type="file"]), select, textarea')];
const getProperty = (input) => (["checkbox", "radio"].includes(input.type) ? "checked" : "value");
// An input named "id" would shadow `form.id`.
const getKey = (form) => form.getAttribute("id");

export function saveDraft(form) {
  saveValue(getKey(form), Object.fromEntries(listInputs(form).map((input) => [input.id, input[getProperty(input)]])));
}

export function restoreDraft(form) {
  const draft = loadValue(getKey(form), {});
  for (const input of listInputs(form)) {
    if (input.id in draft) input[getProperty(input)] = draft[input.id];
  }
}

export function deleteDraft(form) {
  deleteValue(getKey(form));
}
