// Ways in for a file: the button, a drop, a paste, or the command line. It is sent once, as it is.

import { addressWith, credentials, currentLink } from "./conversation/address.js";
import {
  byId,
  commands,
  dialog,
  element,
  find,
  messageOf,
  on,
  postOrExplain,
  setHtml,
  site,
  sleep,
} from "./dom.js";
import {
  copiesOf,
  fileEdit,
  fileOf,
  forget,
  haveSameContent,
  hold,
  isHeld,
  lastScene,
  noteReading,
  readingOf,
  revisionOf,
  tagOf,
} from "./keyring.js";
import { commit, goTo, whenSettled } from "./session.js";
import { clear, say, warn } from "./status.js";

/**
 * @typedef {object} Receipt What lsq_ui/server/upload_routes.py says of a reading.
 * @property {string} key
 * @property {string} tag
 * @property {string} name
 * @property {string} reading its options, as a query string
 * @property {string} link the scene that a saved file opens with
 * @property {string} trouble HTML that asks for the user's help
 * @property {string} [waiting] why it has not been read yet
 */

const picker = element("input", {
  type: "file",
  hidden: true,
  accept: ".csv,.tsv,.txt,.dat,.xlsx,.xls,.ods,.lsq,text/*",
});
const ASK_AGAIN_MS = 700;
let task = new AbortController(); // the sending or reading under way, which a later one cancels
/** @type {{ receipt: Receipt, isNew: boolean } | null} a reading that waits for the user's answer */
let unsettled = null;

/** @param {string} key */
const remove = (key) => postOrExplain("upload/remove", { key });
/** @param {string} key */
const discard = (key) => remove(key).catch(() => {}); // it expires anyway
/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Receipt>}
 */
const order = async (path, body) => (await postOrExplain(path, body)).json();

/**
 * @param {string} text
 * @param {AbortSignal} signal
 * @param {number | null} progress
 */
function report(text, signal, progress = null) {
  if (!signal.aborted) say("reading", text, { progress, action: "Cancel", onAction: cancel });
}

function cancel() {
  task.abort();
  resetOptions();
}

/**
 * Runs `work`, which gets a receipt from the server, and shows what comes of it.
 * @param {string} name
 * @param {boolean} isNew
 * @param {(signal: AbortSignal) => Promise<Receipt>} work
 */
async function attempt(name, isNew, work) {
  task.abort();
  task = new AbortController();
  const { signal } = task;
  signal.onabort = () => clear("reading");
  clear("file");
  try {
    const receipt = await work(signal);
    if (receipt.link) await whenSettled(); // going to it would drop what has just been typed
    if (!signal.aborted) receive(receipt, isNew);
    else if (!isHeld(receipt.key) && receipt.key !== unsettled?.receipt.key) discard(receipt.key);
  } catch (error) {
    if (signal.aborted) return;
    dialog("file").close();
    clear("reading");
    resetOptions();
    warn("file", `${name} was not ${isNew ? "opened" : "read again"}. ${messageOf(error)}`);
  }
}

/**
 * Repeats an order until its turn comes.
 * @param {Receipt} answer
 * @param {object} repeated
 * @param {AbortSignal} signal
 */
async function awaitTurn(answer, repeated, signal) {
  while (answer.waiting && !signal.aborted) {
    report(`Your file is in the queue. ${answer.waiting}`, signal);
    await sleep(ASK_AGAIN_MS);
    if (signal.aborted) break;
    const itsTurn = setTimeout(report, ASK_AGAIN_MS, "Reading the file…", signal); // "wait" is answered at once
    answer = await order("upload/again", repeated).finally(() => clearTimeout(itsTurn));
  }
  return answer;
}

/**
 * @param {{ key: string, tag: string }} file
 * @param {Record<string, string>} changes
 * @param {AbortSignal} signal
 */
async function readWith({ key, tag }, changes, signal) {
  report("Reading the file again…", signal);
  return awaitTurn(await order("upload/again", { key, tag, changes }), { key, tag, changes }, signal);
}

/**
 * The scene on screen or the last one visited, if it is of a file with this content.
 * @param {string} tag
 */
const earlierScene = (tag) => (haveSameContent(tagOf(currentLink()), tag) ? currentLink() : lastScene(tag));

/**
 * A file that was open before is read as it was then.
 * @param {Receipt} answer
 * @param {AbortSignal} signal
 */
async function firstReading(answer, signal) {
  const receipt = await awaitTurn(answer, { key: answer.key }, signal);
  const reading = !signal.aborted && !receipt.link && readingOf(earlierScene(receipt.tag));
  return reading ? readWith(receipt, Object.fromEntries(new URLSearchParams(reading)), signal) : receipt;
}

/**
 * @param {Receipt} receipt
 * @param {boolean} isNew
 */
function receive(receipt, isNew) {
  const { key, tag, name, reading, link, trouble } = receipt;
  clear("reading");
  if (unsettled?.receipt.key !== key) abandon();
  unsettled = trouble ? { receipt, isNew } : null;
  if (trouble) {
    setHtml(byId("file-trouble"), trouble, true);
    if (!dialog("file").open) dialog("file").showModal();
    return;
  }
  dialog("file").close();
  const [replaced, address] = [fileOf(currentLink()), addressWith()];
  /** @type {import("./types").Edit} */
  const edit = isNew ? fileEdit(tag, earlierScene(tag)) : ["read_again", tag];
  const wasCorrected = isNew && !link && revisionOf(tagOf(earlierScene(tag)));
  hold(key, { tag, name, ...(isNew && { saved: revisionOf(tag) }) });
  noteReading(tag, reading);
  if (link) goTo(link);
  else commit([edit], "uploaded");
  if (isNew && replaced && (link || replaced.shared || !haveSameContent(replaced.tag, tag)))
    offerReturn(replaced, address);
  if (wasCorrected) whenSettled().then(ownUpToLostCorrections);
}

function ownUpToLostCorrections() {
  if (revisionOf(tagOf(currentLink()))) return;
  warn("file", "That scene’s table had been changed by hand, and the changes are not in this file.");
}

/** Makes the table on screen, an example's or a shared one, the tab's own. Returns its tag. */
export async function copyTable() {
  const answer = await order("upload/copy", credentials());
  const { key, tag, name } = await awaitTurn(answer, { key: answer.key }, new AbortController().signal);
  clear("reading");
  hold(key, { tag, name, saved: revisionOf(tag) });
  return tag;
}

/**
 * @param {import("./keyring.js").HeldFile} file
 * @param {string} address
 */
function offerReturn({ name = "Your earlier file", shared }, address) {
  const onAction = () => goTo(address.slice(address.indexOf("?")));
  warn("file", `${name} is kept${shared ? ", and is still shared" : ""}.`, {
    action: "Go back to it",
    onAction,
  });
}

function abandon() {
  if (unsettled?.isNew) discard(unsettled.receipt.key);
  unsettled = null;
}

/** The panel's menus say how the table on screen was read, and not what was tried. */
function resetOptions() {
  for (const form of document.forms) if (form.matches(".options") && !form.closest("dialog")) form.reset();
}

/** @param {string} text which may hold half of a surrogate pair */
const wellFormed = (text) => new TextDecoder().decode(new TextEncoder().encode(text));

/**
 * @param {Blob} content
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Receipt>}
 */
function transmit(content, name, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    const abort = () => request.abort();
    signal.addEventListener("abort", abort);
    request.open("POST", `${site.root}upload/new`);
    request.setRequestHeader("X-File-Name", encodeURIComponent(wellFormed(name)));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => report(`Sending ${name}…`, signal, loaded / total);
    request.upload.onload = () => {
      // The server has the whole file and will store it, so a cancelled one must be removed by its key.
      signal.removeEventListener("abort", abort);
      report(`Reading ${name}…`, signal);
    };
    request.onerror = request.onabort = () =>
      reject(new Error("It could not be sent: the server is not answering. Try again."));
    request.onload = () => {
      if (request.status === 200) resolve(request.response);
      else reject(new Error(request.response?.refused ?? "The server refused it."));
    };
    report(`Sending ${name}…`, signal, 0);
    request.send(content);
  });
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function send(content, name) {
  const limit = Number(byId("upload").dataset.maxBytes);
  if (content.size > limit)
    return warn(
      "file",
      `${name} is larger than the limit of ${limit / 1e6} MB. Save only the rows and columns you need.`,
    );
  attempt(name, true, async (signal) => firstReading(await transmit(content, name, signal), signal));
}

/** @type {Promise<unknown>} */
let rereading = Promise.resolve();

/**
 * Each change of an option builds on the reading before it, so it waits until that is on screen.
 * @param {HTMLElement} target
 */
function readAgain(target) {
  const control = /** @type {HTMLInputElement} */ (target);
  const [option, chosen] = [control.dataset.option ?? "", control.value];
  const askedOf = unsettled ? null : fileOf(currentLink())?.key;
  rereading = rereading.then(whenSettled).then(() => {
    const value = control.ariaLabel ? switchLabelled(control.ariaLabel)?.value : chosen;
    const file = fileOf(currentLink());
    const onScreen = file && file.key === askedOf && { ...file, tag: tagOf(currentLink()) };
    const { receipt, isNew } = unsettled ?? { receipt: onScreen, isNew: false };
    if (!receipt || value === undefined) return;
    const reading = attempt(receipt.name ?? "The file", isNew, (signal) =>
      readWith(receipt, { [option]: value }, signal),
    );
    return Promise.race([reading, new Promise((resolve) => task.signal.addEventListener("abort", resolve))]);
  });
}

/**
 * A row's switch holds the whole list of lines that it leads to, so only the one now on screen is right.
 * @param {string} label
 */
const switchLabelled = (label) =>
  /** @type {HTMLButtonElement | null} */ (find(`[data-option][aria-label="${CSS.escape(label)}"]`));

export function startFiles() {
  byId("upload").append(picker);
  dialog("file").addEventListener("close", () => {
    if (unsettled) task.abort();
    abandon();
    resetOptions();
  });
}

/** The command line hands its file over by a secret in the address, which works once and must not stay there. */
export function takeSecret() {
  const key = location.hash.match(/^#open=(.*)/)?.[1];
  if (key) history.replaceState(null, "", location.pathname + location.search);
  return key;
}

/** @param {string} key */
export function claimFile(key) {
  attempt("The file", true, async (signal) => {
    report("Reading the file…", signal);
    return firstReading(await order("upload/opening", { key }), signal);
  });
}

picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  if (file) send(file, file.name);
  picker.value = "";
});

on("change", "select[data-option], input[data-option]", readAgain);
on("click", "button[data-option]", readAgain);
on("submit", "form.options", (_, event) => event.preventDefault());

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    const [file] = event.dataTransfer.files;
    if (type === "drop" && file) send(file, file.name);
  });
}

document.addEventListener("paste", ({ target, clipboardData }) => {
  if (!clipboardData || (target instanceof HTMLInputElement && target.type === "text")) return;
  // A spreadsheet puts a picture of the cells on the clipboard too, so text comes first.
  const [text, [file]] = [clipboardData.getData("text/plain"), clipboardData.files];
  if (/[\r\n]/.test(text.trim())) send(new Blob([text]), "Pasted cells");
  else if (file) send(file, file.name);
});

Object.assign(commands, {
  "choose-file": () => picker.click(),
  "new-table": () => attempt("A new table", true, () => order("upload/blank", {})),
  async "remove-file"() {
    const file = fileOf(currentLink());
    if (!file) return;
    const isUnsaved = ![file.saved, ""].includes(revisionOf(tagOf(currentLink())));
    if (isUnsaved && !confirm("What you typed has not been saved. Remove the table all the same?")) return;
    task.abort();
    try {
      // The one on screen goes last, so that Remove can be pressed again after a failure.
      for (const copy of [...copiesOf(file).filter(({ key }) => key !== file.key), file]) {
        await remove(copy.key);
        forget(copy);
      }
    } catch (error) {
      return warn("file", `The file was not removed. ${messageOf(error)}`);
    }
    goTo("?step=grid");
  },
});
