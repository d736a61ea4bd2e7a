// Starts the page: a view for playing and a view for files.
import { getInfo } from "tutti/api.js";
import { masthead } from "tutti/draw/controls.js";
import { html, set } from "tutti/draw/dom.js";
import { isFilesAddress } from "tutti/files/address.js";
import { FilesView } from "tutti/files/view.js";
import { LiveView } from "tutti/live/view.js";

const info = await getInfo();
/** @type {LiveView} */
const live = new LiveView(info, { open: (take) => files.open(take), adopt: (other) => files.adopt(other) });
const files = new FilesView(info, {
  perform(drawing) {
    show("live");
    live.perform(drawing);
  },
  choices: () => live.choices,
});
const tabs = { live: html("a", { href: "#live" }, "Live"), files: html("a", { href: "#files" }, "Files") };

/** @param {"live" | "files"} name */
function show(name) {
  if ((name === "files") !== isFilesAddress(location.hash)) location.hash = tabs[name].hash;
  follow();
}

function follow() {
  const isLive = !isFilesAddress(location.hash);
  set(tabs.live, { "aria-current": isLive && "page" });
  set(tabs.files, { "aria-current": !isLive && "page" });
  live.setShown(isLive);
  files.setShown(!isLive);
}

document.body.append(masthead(html("nav", {}, tabs.live, tabs.files), live.tools), live.element, files.element);
addEventListener("hashchange", ({ oldURL }) => {
  // From the live view, the tab for files leads back to where they were left.
  const left = new URL(oldURL).hash;
  tabs.files.hash = isFilesAddress(left) && !isFilesAddress(location.hash) ? left : "files";
  follow();
});
follow();

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  show("files");
  void files.drop(event.dataTransfer);
});
