
const LIVE_ROWS = 200;

async function post(path, body = "{}") {
  // Not the bare path: fetch refuses one that inherits user:password@ from the page's address.
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(location.origin + path, { method: "POST", headers, body });
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) throw new Error(await response.text());
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

async function attempt(scope, action) {
  const alert = scope.querySelector("[role=alert]");
  alert.hidden = true;
  try {
    await action();
  } catch (error) {
    explain(alert, error instanceof TypeError ? "The server does not answer. Is it still running?" : error.message);
  }
}

function explain(alert, message) {
  const code = (textContent) => Object.assign(document.createElement("code"), { textContent });
  alert.replaceChildren(...message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? code(part) : part)));
  alert.hidden = false;
}

// The form as it was last sent from this tab, less the fields that hold keys.
const keptFields = (form) => [...form.querySelectorAll("[name]:not([type=password], textarea)")];
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const nameOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);

function remember(form, run) {
  const fields = keptFields(form).map((field) => [nameOf(field), isTicked(field) ? field.checked : field.value]);
  sessionStorage.setItem("form", JSON.stringify({ run: run.id, fields: Object.fromEntries(fields) }));
}

async function recall(form) {
  const { run, fields } = JSON.parse(sessionStorage.getItem("form")) ?? {};
  if (!run) return;
  for (const field of keptFields(form).filter((field) => nameOf(field) in fields)) {
    field[isTicked(field) ? "checked" : "value"] = fields[nameOf(field)];
    if (!isTicked(field) && field.value) field.closest("details")?.setAttribute("open", "");
  }
  form.dispatchEvent(new Event("change"));
  const { label, cause } = await (await fetch(`${location.origin}/api/runs/${run}`)).json();
  if (cause) throw new Error(`${label} could not evaluate the agent. ${cause}`);
}

function headersIn(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => line.match(/^([^:]+):(.*)$/)?.slice(1).map((part) => part.trim()));
  if (pairs.includes(undefined)) throw new Error("Write each header on a line of its own, as Name: value.");
  return Object.fromEntries(pairs);
}

// A field named `target.url` fills `url` in `target`. One left blank keeps its default.
function orderIn(form) {
  const order = { suite: new FormData(form).getAll("suite") };
  for (const field of form.querySelectorAll("[name]:enabled:not([name=suite], [name=typed])")) {
    let value = field.type === "checkbox" ? field.checked : field.value.trim();
    if (value === "") continue;
    if (field.name === "case") value = value.split(/[\s,]+/).filter(Boolean);
    if (field.name === "target.headers") value = headersIn(value);
    const [section, key] = field.name.split(".");
    order[section] = key ? { ...order[section], [key]: value } : value;
  }
  return order;
}

function setUpOrder(form) {
  const showTyped = () => (form.querySelector("#typed").disabled = form.elements.typed?.value === "");
  form.addEventListener("change", showTyped);
  addEventListener("pageshow", () => (showTyped(), attempt(form, () => recall(form))));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const run = await post("/api/runs", JSON.stringify(orderIn(form)));
      remember(form, run);
      for (const field of form.querySelectorAll("[type=password], textarea")) field.value = "";
      location.assign(`/runs/${run.id}`);
    });
  });
}

function setUpOpening(form) {
  form.addEventListener("change", ({ target }) =>
    attempt(form, async () => {
      const [file] = target.files;
      target.value = ""; // Or choosing the same file again would be no change.
      if (file) location.assign(`/runs/${(await post(`/api/reports?name=${encodeURIComponent(file.name)}`, file)).id}`);
    }),
  );
}

function follow(section) {
  const [list, bar, status, cancel] = [".card", "progress", "[role=status]", "button"].map((s) => section.querySelector(s));
  const path = `/api/runs/${section.dataset.run}`;
  const events = new EventSource(`${location.origin}${path}/events?html`);
  events.addEventListener("result", ({ data }) => {
    const { done, total, html } = JSON.parse(data);
    list.insertAdjacentHTML("afterbegin", html); // The report's own template made and escaped it.
    if (list.childElementCount > LIVE_ROWS) list.lastElementChild.remove();
    Object.assign(bar, { max: total, value: done });
    status.textContent = `${done} of ${total} cases done, newest first`;
  });
  events.addEventListener("end", () => {
    events.close();
    location.reload();
  });
  events.addEventListener("error", () => {
    // The browser tries again until a server answers. One that was restarted no longer knows the run, and says so.
    if (events.readyState === EventSource.CLOSED) location.reload();
    section.querySelector(".badge").textContent = "no answer";
    status.textContent = "The server does not answer. Is it still running?";
  });
  events.addEventListener("open", () => (section.querySelector(".badge").textContent = "running"));
  cancel.addEventListener("click", () =>
    attempt(section, async () => {
      await post(`${path}/cancel`);
      Object.assign(cancel, { disabled: true, textContent: "Cancelling…" });
    }),
  );
}

document.querySelectorAll("#order").forEach(setUpOrder);
document.querySelectorAll("#open").forEach(setUpOpening);
document.querySelectorAll("#live").forEach(follow);
