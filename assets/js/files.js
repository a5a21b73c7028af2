// Ways in for a file: the button, a drop, a paste, or the command line. It is sent once, as it is.

import { byId, commands, element, on, postOrExplain, setHtml, site, whenFound } from "./dom.js";
import { copiesOf, fileEdit, fileOf, forget, haveSameContent, hold, isHeld, lastScene, noteReading, readingOf, tagOf } from "./keyring.js";
import { addressWith, commit, currentLink, open } from "./session.js";
import { clear, say, warn } from "./status.js";

const picker = element("input", { type: "file", hidden: true, accept: ".csv,.tsv,.txt,.dat,.xlsx,.xls,.ods,text/*" });
const ASK_AGAIN_MS = 700;
let task = null; // the sending or reading under way, which a later one cancels
let unsettled = null; // the receipt of a reading that waits for the user's answer, and whether its file is new

const remove = (key) => postOrExplain("upload/remove", { key });
const discard = (key) => remove(key).catch(() => {}); // it expires anyway
const order = async (path, body) => (await postOrExplain(path, body)).json();

function report(text, signal, progress = null) {
  if (!signal.aborted) say("reading", text, { progress, action: "Cancel", onAction: cancel });
}

function cancel() {
  task.abort();
  resetOptions();
}

/** Runs `work`, which gets a receipt from the server, and shows what comes of it. */
async function attempt(name, isNew, work) {
  task?.abort();
  const { signal } = (task = new AbortController());
  signal.onabort = () => clear("reading");
  clear("file");
  try {
    const receipt = await work(signal);
    if (!signal.aborted) receive(receipt, isNew);
    else if (!isHeld(receipt.key) && receipt.key !== unsettled?.receipt.key) discard(receipt.key);
  } catch (error) {
    if (signal.aborted) return;
    byId("file-dialog").close();
    clear("reading");
    resetOptions();
    warn("file", `${name} was not ${isNew ? "opened" : "read again"}. ${error.message}`);
  }
}

/** Repeats an order until its turn comes. */
async function awaitTurn(answer, repeated, signal) {
  while (answer.waiting && !signal.aborted) {
    report(`Your file is in the queue. ${answer.waiting}`, signal);
    await new Promise((resume) => setTimeout(resume, ASK_AGAIN_MS));
    if (signal.aborted) break;
    const itsTurn = setTimeout(report, ASK_AGAIN_MS, "Reading the file…", signal); // "wait" is answered at once
    answer = await order("upload/again", repeated).finally(() => clearTimeout(itsTurn));
  }
  return answer;
}

async function readWith({ key, tag }, changes, signal) {
  report("Reading the file again…", signal);
  return awaitTurn(await order("upload/again", { key, tag, changes }), { key, tag, changes }, signal);
}

/** The scene on screen or the last one visited, if it is of a file with this content. */
const earlierScene = (tag) => (haveSameContent(tagOf(currentLink()), tag) ? currentLink() : lastScene(tag));

/** A file that was open before is read as it was then. */
async function firstReading(answer, signal) {
  const receipt = await awaitTurn(answer, { key: answer.key }, signal);
  const reading = !signal.aborted && readingOf(earlierScene(receipt.tag));
  return reading ? readWith(receipt, Object.fromEntries(new URLSearchParams(reading)), signal) : receipt;
}

function receive(receipt, isNew) {
  const { key, tag, name, reading, trouble } = receipt;
  clear("reading");
  if (unsettled?.receipt.key !== key) abandon();
  unsettled = trouble ? { receipt, isNew } : null;
  if (trouble) {
    setHtml(byId("file-trouble"), trouble, true);
    return byId("file-dialog").open || byId("file-dialog").showModal();
  }
  byId("file-dialog").close();
  const [replaced, address] = [fileOf(currentLink()), addressWith()];
  const edit = isNew ? fileEdit(tag, earlierScene(tag)) : ["read_again", tag];
  hold(key, { tag, name });
  noteReading(tag, reading);
  commit([edit]);
  if (isNew && replaced && (replaced.shared || !haveSameContent(replaced.tag, tag))) offerReturn(replaced, address);
}

function offerReturn({ name = "Your earlier file", shared }, address) {
  const onAction = () => open(address.slice(address.indexOf("?")), true);
  warn("file", `${name} is kept${shared ? ", and is still shared" : ""}.`, { action: "Go back to it", onAction });
}

function abandon() {
  if (unsettled?.isNew) discard(unsettled.receipt.key);
  unsettled = null;
}

/** The panel's menus say how the table on screen was read, and not what was tried. */
function resetOptions() {
  for (const form of document.querySelectorAll("main form")) form.reset();
}

function transmit(content, name, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    const abort = () => request.abort();
    signal.addEventListener("abort", abort);
    request.open("POST", `${site.root}upload/new`);
    request.setRequestHeader("X-File-Name", encodeURIComponent(name.toWellFormed()));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => report(`Sending ${name}…`, signal, loaded / total);
    request.upload.onload = () => {
      // The server has the whole file and will store it, so a cancelled one must be removed by its key.
      signal.removeEventListener("abort", abort);
      report(`Reading ${name}…`, signal);
    };
    request.onerror = request.onabort = () => reject(new Error("It could not be sent: the server is not answering. Try again."));
    request.onload = () => {
      if (request.status === 200) resolve(request.response);
      else reject(new Error(request.response?.refused ?? "The server refused it."));
    };
    report(`Sending ${name}…`, signal, 0);
    request.send(content);
  });
}

function send(content, name) {
  const limit = Number(byId("upload").dataset.maxBytes);
  if (content.size > limit) return warn("file", `${name} is larger than the limit of ${limit / 1e6} MB. Save only the rows and columns you need.`);
  attempt(name, true, async (signal) => firstReading(await transmit(content, name, signal), signal));
}

function readAgain({ dataset, value }) {
  const { receipt, isNew } = unsettled ?? { receipt: { ...fileOf(currentLink()), tag: tagOf(currentLink()) }, isNew: false };
  attempt(receipt.name ?? "The file", isNew, (signal) => readWith(receipt, { [dataset.option]: value }, signal));
}

export function startFiles() {
  byId("upload").append(picker);
  byId("file-dialog").addEventListener("close", () => {
    if (unsettled) task.abort();
    abandon();
    resetOptions();
  });
}

/** The command line hands its file over by a secret in the address, which works once. */
export async function claimFile() {
  const key = location.hash.match(/^#open=(.*)/)?.[1];
  if (!key) return;
  history.replaceState(null, "", location.pathname + location.search);
  await whenFound(() => byId("page"));
  attempt("The file", true, async (signal) => {
    report("Reading the file…", signal);
    return firstReading(await order("upload/opening", { key }), signal);
  });
}

picker.addEventListener("change", () => {
  if (picker.files.length) send(picker.files[0], picker.files[0].name);
  picker.value = "";
});

on("change", "select[data-option], input[data-option]", readAgain);
on("click", "button[data-option]", readAgain);
on("submit", "form.options", (form, event) => event.preventDefault());

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    const [file] = event.dataTransfer.files;
    if (type === "drop" && file) send(file, file.name);
  });
}

document.addEventListener("paste", ({ target, clipboardData }) => {
  if (target.matches?.("input[type=text], input[type=search], input:not([type])")) return;
  // A spreadsheet puts a picture of the cells on the clipboard too, so text comes first.
  const [text, [file]] = [clipboardData.getData("text/plain"), clipboardData.files];
  if (/[\r\n]/.test(text.trim())) send(new Blob([text]), "Pasted cells");
  else if (file) send(file, file.name);
});

Object.assign(commands, {
  "choose-file": () => picker.click(),
  async "remove-file"() {
    const file = fileOf(currentLink());
    if (!file) return;
    task?.abort();
    try {
      // The one on screen goes last, so that Remove can be pressed again after a failure.
      for (const copy of [...copiesOf(file).filter(({ key }) => key !== file.key), file]) {
        await remove(copy.key);
        forget(copy);
      }
    } catch (error) {
      return warn("file", `The file was not removed. ${error.message}`);
    }
    open("?step=grid", true);
  },
});
