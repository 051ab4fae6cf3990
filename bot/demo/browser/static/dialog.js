// The dialog for a modal or a command's options. The server holds which one is open.

import { deleteDraft, restoreDraft, saveDraft } from "./drafts.js";
import { Listbox } from "./listbox.js";
import { postAction, postForm } from "./requests.js";

const dialog = document.getElementById("dialog");
let shownHtml = null;

const getForm = () => dialog.querySelector("form");
const getQuery = (form) => form.getAttribute("action").split("?")[1];

/** Show the form `html`, or close the dialog if it is null. */
export function showForm(html) {
  if (html === shownHtml) return;
  shownHtml = html;
  dialog.close();
  dialog.innerHTML = html ?? "";
  if (!html) return;
  restoreDraft(getForm());
  dialog.querySelectorAll('[role="combobox"]').forEach(attachAutocomplete);
  dialog.showModal();
  // The browser would focus the list of fields itself if it can scroll.
  dialog.querySelector("input, select, textarea")?.focus();
}

function attachAutocomplete(input) {
  const form = input.form;
  const valueInput = document.getElementById(`${input.id}-value`);
  let requestNumber = 0;

  const listbox = new Listbox(input, (option) => {
    input.value = option.textContent;
    valueInput.value = option.dataset.value;
    saveDraft(form);
    requestNumber += 1;
    listbox.showOptions([]);
  });

  async function fetchSuggestions() {
    const ownNumber = ++requestNumber;
    const url = `suggestions?${getQuery(form)}&option=${encodeURIComponent(valueInput.name)}`;
    const { choices = [] } = await postForm(url, new FormData(form));
    if (ownNumber !== requestNumber || document.activeElement !== input) return;
    listbox.showOptions(choices.map((choice, index) => createOption(choice, `${input.id}-option-${index}`)));
    listbox.list.scrollIntoView({ block: "nearest" });
  }

  input.addEventListener("input", () => {
    valueInput.value = input.value;
    fetchSuggestions();
  });
  input.addEventListener("focus", fetchSuggestions);
}

function createOption({ label, value }, id) {
  const option = Object.assign(document.createElement("li"), { id, role: "option", textContent: label });
  option.dataset.value = value;
  return option;
}

function cancelForm() {
  const form = getForm();
  deleteDraft(form);
  dialog.close();
  postAction(`cancel?${getQuery(form)}`);
}

dialog.addEventListener("cancel", cancelForm);
dialog.addEventListener("click", (event) => event.target.matches("[data-cancel]") && cancelForm());
