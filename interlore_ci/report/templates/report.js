// The log of decisions. Words from documents reach the page only as text nodes.
"use strict";

const FIRST_PAGE = 10;
const NEXT_PAGE = 100;

const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const entries = JSON.parse(byId("log-data").textContent).flatMap((source) =>
  source.decisions.map(([line, end, text, flag]) => ({ source, line, end, text, flag })),
);
let matches = entries;
let words = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function highlighted(text) {
  if (!words.length) return [text];
  const escaped = words.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const parts = text.split(new RegExp(`(${escaped.join("|")})`, "i"));
  return parts.map((part, index) => (index % 2 ? element("mark", "", part) : part));
}

function row({ source, line, end, text, flag }) {
  const link = element("a", "place", ...highlighted(`${source.path}:${line}`));
  link.href = source.url + source.anchor.replace("{line}", line).replace("{end}", end);
  const about = source.status === "unknown" ? source.kind : `${source.kind} · ${source.status}`;
  const note = element("p", "note", link, " · ", element("time", "", source.date ?? "undated"), ` · ${about} `);
  if (flag) note.append(element("span", "chip against", flag));
  const spans = text.split(/`([^`]{1,200})`/);
  const body = spans.flatMap((part, index) => (index % 2 ? element("code", "", ...highlighted(part)) : highlighted(part)));
  return element("li", "", element("p", "", ...body), note);
}

function show(count) {
  const from = byId("log").children.length;
  const rows = matches.slice(from, from + count).map(row);
  byId("log").append(...rows);
  const shown = from + rows.length;
  const cut = shown < matches.length;
  byId("log-count").textContent = `${matches.length} of ${entries.length} match${cut ? `; showing ${shown}` : ""}.`;
  byId("log-more").hidden = !cut;
  return rows;
}

function filter() {
  const [kind, status, flag] = ["log-kind", "log-status", "log-flag"].map((id) => byId(id).value);
  words = Array.from(byId("log-search").value.matchAll(/"([^"]+)"|[^\s"]+/g), (found) => found[1] ?? found[0]);
  const wanted = words.map(fold);
  const searchable = (entry) => (entry.folded ??= fold(`${entry.text.replaceAll("`", "")} ${entry.source.path} ${entry.source.date ?? ""}`));
  matches = entries.filter(
    (entry) =>
      (!kind || entry.source.kind === kind) &&
      (!status || entry.source.status === status) &&
      (!flag || entry.flag === flag) &&
      wanted.every((word) => searchable(entry).includes(word)),
  );
  byId("log").replaceChildren();
  show(FIRST_PAGE);
}

byId("log-filters").hidden = false;
byId("log-filters").addEventListener("input", filter);
// Focus goes to the first new row, since the button moves down or goes away.
byId("log-more").addEventListener("click", () => show(NEXT_PAGE)[0].querySelector("a").focus());
filter();
