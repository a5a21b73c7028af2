// Ways in for a file: the button, a drop, a paste, or the command line. It is sent once, as it is.

import { byId, commands, element, on, postOrExplain, setHtml, site, whenFound } from "./dom.js";
import { commit, keys, open } from "./session.js";
import { clear, say, warn } from "./status.js";

const picker = element("input", { type: "file", hidden: true, accept: ".csv,.tsv,.txt,.dat,.xlsx,.xls,.ods,text/*" });
let cancelSending = null;
let unsettled = null; // a file that waits for the user's answer, and the edit that will show it

const remove = (key) => (key ? postOrExplain("upload/remove", { key }) : Promise.resolve());
const discard = (key) => remove(key).catch(() => {}); // it expires anyway

function receive({ key, trouble }, edit) {
  discard(unsettled?.key);
  unsettled = trouble ? { key, edit } : null;
  if (trouble) {
    setHtml(byId("file-trouble"), trouble, true);
    return byId("file-dialog").open || byId("file-dialog").showModal();
  }
  byId("file-dialog").close();
  discard(keys.upload);
  keys.upload = key;
  delete keys.shared;
  commit([edit]);
}

function send(content, name) {
  const limit = Number(byId("upload").dataset.maxBytes);
  if (content.size > limit) return warn("file", `${name} is larger than the limit of ${limit / 1e6} MB. Save only the rows and columns you need.`);
  cancelSending?.();
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  const report = (text, progress) => say("file", text, { progress, action: "Cancel", onAction: cancelSending });
  cancelSending = () => request.abort();
  request.open("POST", `${site.root}upload/new`);
  request.setRequestHeader("X-File-Name", encodeURIComponent(name.toWellFormed()));
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => report(`Sending ${name}…`, loaded / total);
  request.upload.onload = () => {
    // The server has the whole file and will store it, so a cancelled one must be removed by its key.
    cancelSending = () => {
      Object.assign(request, { onload: () => discard(request.response?.key), onerror: null });
      clear("file");
    };
    report(`Reading ${name}…`, null);
  };
  request.onabort = () => clear("file");
  request.onerror = () => warn("file", `${name} could not be sent: the server is not answering. Try again.`);
  request.onload = () => {
    clear("file");
    if (request.status === 200) receive(request.response, ["data", "upload"]);
    else warn("file", `${name} was not opened. ${request.response?.refused ?? "The server refused it."}`);
  };
  report(`Sending ${name}…`, 0);
  request.send(content);
}

async function readAgain({ dataset, value }) {
  const { key, edit } = unsettled ?? { key: keys.upload, edit: ["read_again", ""] };
  say("file", "Reading the file again…", { progress: null });
  try {
    const response = await postOrExplain("upload/again", { key, changes: { [dataset.option]: value } });
    clear("file");
    receive(await response.json(), edit);
  } catch (error) {
    byId("file-dialog").close();
    warn("file", error.message);
  }
}

export function startFiles() {
  byId("upload").append(picker);
  byId("file-dialog").addEventListener("close", () => {
    discard(unsettled?.key);
    unsettled = null;
    for (const form of document.querySelectorAll("form.options")) form.reset();
  });
}

/** The command line hands its file over by a secret in the address, which works once. */
export async function claimFile() {
  const key = location.hash.match(/^#open=(.*)/)?.[1];
  if (!key) return;
  history.replaceState(null, "", location.pathname + location.search);
  await whenFound(() => byId("page"));
  const receipt = await postOrExplain("upload/opening", { key }).then((response) => response.json(), (error) => warn("file", error.message));
  if (receipt?.key) receive(receipt, ["data", "upload"]);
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
    try {
      await remove(keys.upload);
    } catch (error) {
      return warn("file", `The file was not removed. ${error.message}`);
    }
    delete keys.upload;
    delete keys.shared;
    open("?step=grid", true);
  },
});
