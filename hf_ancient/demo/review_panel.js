// The review panel. Gradio runs this once, with `element` and `server`.
// One request is out at a time, and names what the page shows. Keys typed meanwhile go together in the next.
const find = (selector) => element.querySelector(selector);
const [panel, list, rowBox] = ['.review', '#reviews', '#row input'].map(find);
const STORED = 'hf_ancient review', PATIENCE_MS = 1000;
const keys = { PageUp: 'page-up', PageDown: 'page-down' };
for (const { dataset } of element.querySelectorAll('[data-keys]')) {
  for (const key of dataset.keys.split(' ')) keys[key] = dataset.command;
}
const isMove = (command) => /^(row |page-|up|down|next|previous)/.test(command);
const isTicked = (id) => document.querySelector(`#${id} input`)?.checked ?? false;
const say = (markup) => { find('.message').innerHTML = markup };

let shown = { key: '', revision: 0, row: null };
let typedAhead = [], lastTurn = Promise.resolve(), askedAt = null, opening = 0, wasImpatient = false;

function draw(reply) {
  shown = { key: reply.key, revision: reply.revision, row: reply.row };
  try { sessionStorage.setItem(STORED, JSON.stringify(shown)) } catch {}
  panel.classList.toggle('empty', !reply.key);
  list.replaceChildren(...reply.titles.map(([key, title]) => new Option(title, key)));
  find('.view').innerHTML = reply.view;
  const [rows, current] = ['.rows', '.current'].map(find);
  if (current) rows.scrollTop = current.offsetTop - Math.max(0, rows.clientHeight - current.offsetHeight) / 2;
}

async function ask(place, commands) {
  const options = { worst_first: isTicked('worst-first'), by_clause: isTicked('by-clause') };
  askedAt = Date.now();
  panel.classList.add('waiting');
  const reply = await server.review({ ...place, commands, ...options });
  askedAt = null;
  panel.classList.remove('waiting');
  if (!reply || reply.is_refused) typedAhead = [];
  if (reply?.titles) draw(reply);
  list.value = shown.key;
  say(reply ? reply.message || (wasImpatient ? find('.slow').innerHTML : '') : find('.lost').innerHTML);
  wasImpatient = false;
}

function send(command) {
  if (opening) return;
  // Whoever has waited this long is looking at old rows, or is pressing again because nothing happened.
  if (askedAt && Date.now() - askedAt > PATIENCE_MS && !isMove(command)) {
    wasImpatient = true;
    return say(find('.slow').innerHTML);
  }
  typedAhead.push(command);
  lastTurn = lastTurn.then(() => typedAhead.length && ask(shown, typedAhead.splice(0)));
}

function open(key, row = null) {
  opening++;
  return lastTurn = lastTurn.then(() => ask({ key, revision: 0, row }, [])).then(() => opening--);
}

// For the tab's other controls.
window.reviewPanel = {
  show: (key) => open(key).then(() => panel.scrollIntoView({ block: 'nearest' })),
  key: () => lastTurn.then(() => shown.key || 'none'),
};

let clicksBeganHere = false;
document.addEventListener('click', (event) => {
  // The panel may scroll under the second half of a double click on Align.
  if (event.detail <= 1) clicksBeganHere = element.contains(event.target);
  if (!clicksBeganHere || !element.contains(event.target)) return;
  const { command, row } = event.target.closest('[data-command], [data-row]')?.dataset ?? {};
  if (row && !String(getSelection())) send(`row ${Number(row) + 1}`);
  if (command === 'delete') {
    const isChinese = document.documentElement.lang.startsWith('zh');
    const question = isChinese ? '永久删除此校对及其全部修改？' : 'Delete this review and its edits for good?';
    if (!confirm(`${question}\n${list.selectedOptions[0].text}`)) return;
  }
  if (command) send(command);
});

document.addEventListener('keydown', (event) => {
  if (event.target === rowBox && event.key === 'Enter') return rowBox.blur();
  const isTyping = event.target.closest('textarea, select, input:not([type=checkbox], [type=radio])');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !find('.current')?.offsetParent) return;
  if (event.target.type === 'radio' && event.key.startsWith('Arrow')) return;
  // Keys go by their place too, since a Chinese input method gives them no name.
  const key = event.key === 'Process' ? event.code.replace(/^(Key|Digit)/, '') : event.key;
  const command = keys[key] ?? keys[key.toLowerCase()];
  if (!command) return;
  event.preventDefault();
  panel.scrollIntoView({ block: 'nearest' });
  if (!event.repeat || isMove(command)) send(command);
});

// The outline follows each digit, and the box empties when it is left, so the two never name different rows.
rowBox.addEventListener('input', () => /^\d+$/.test(rowBox.value) && send(`row ${rowBox.value}`));
rowBox.addEventListener('blur', () => { rowBox.value = '' });
list.addEventListener('change', () => { open(list.value); list.blur() });

try { shown = JSON.parse(sessionStorage.getItem(STORED)) ?? shown } catch {}
open(shown.key, shown.row);
