// What each control of the workbench does.
import { afterEditing, ask } from "./answer.js";
import { addEntry, attempt, dialog, discard, play, price, reshape, runSearch, save, showCommand } from "./dialogs.js";
import { chosen, restore } from "./edits.js";
import { fieldOf, filter, loadFields, setEdit, valueIn } from "./fields.js";
import { control, part } from "./server.js";

part("numbers").addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const { key = "", typeOf } = target.dataset;
  if (typeOf) setEdit(typeOf, target.value || undefined);
  else setEdit(key, valueIn(target));
  afterEditing();
});
document.querySelector(".numbers")?.addEventListener("click", (event) => {
  // After the first click of a double one, another item may stand under the pointer.
  if (!(event.target instanceof HTMLButtonElement && event instanceof MouseEvent) || event.detail > 1) return;
  const { undo, remove, addItem, addEntry: list, asked = "" } = event.target.dataset;
  if (remove) attempt(() => reshape({ kind: "remove", key: remove }));
  if (addItem) attempt(() => reshape({ kind: "add_item", key: addItem }));
  if (list) addEntry(list, asked);
  if (!undo) return;
  setEdit(undo);
  afterEditing();
  fieldOf(undo)?.focus();
});
part("find").addEventListener("input", filter);
part("only-changed").addEventListener("change", filter);
part("player").addEventListener("change", () => {
  chosen.player = control("player").value;
  afterEditing();
});
part("save").addEventListener("click", () => attempt(save));
part("tune").addEventListener("click", () => attempt(() => runSearch("Tune", { kind: "tune" })));
part("answer").addEventListener("click", ({ target }) => {
  const check = target instanceof HTMLButtonElement ? target.dataset.mend : undefined;
  if (check !== undefined) attempt(() => runSearch("What would mend it?", { kind: "levers", check }));
});
part("price").addEventListener("click", price);
part("play").addEventListener("click", () => attempt(play));
part("discard").addEventListener("click", discard);
// Each design has its own edits, so another preset is another page.
part("preset").addEventListener("change", () => location.replace(`?${new URLSearchParams({ preset: control("preset").value })}`));
// The wheel scrolls the fields, and does not turn the one that has the focus.
addEventListener("wheel", ({ target }) => target instanceof HTMLInputElement && target.type === "number" && target.blur(), { passive: true });
part("command").addEventListener("click", () => attempt(showCommand));
part("dismiss").addEventListener("click", () => dialog.close());
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  part("confirm").click();
});

attempt(() => restore().then(loadFields).finally(ask));
