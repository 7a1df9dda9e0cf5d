// The dictionary's box, and taps on the classical text. Gradio runs this once, with `element` and `server`.
const [form, sheet, noteBox, view] = ['form', '.sheet', '.sheet .note', '.entries'].map((s) => element.querySelector(s));
const CONTEXT = 100;
let latest = 0;

function outline(cells) {
  if (!CSS.highlights) return;
  CSS.highlights.set('tapped', new Highlight(...cells.map((cell) => cell.range)));
}

function close() {
  latest++;
  sheet.hidden = true;
  outline([]);
}

async function show(question, note, cells = []) {
  const turn = ++latest;
  noteBox.innerHTML = note?.innerHTML ?? '';
  view.innerHTML = '<progress></progress>';
  // What was typed is answered below its box, which the sheet would cover.
  sheet.classList.toggle('typed', !cells.length);
  sheet.hidden = false;
  const reply = await server.look_up(question);
  if (turn !== latest) return;
  view.innerHTML = reply?.view ?? element.querySelector('.lost').innerHTML;
  sheet.scrollTop = 0;
  const word = reply?.span ? cells.slice(...reply.span) : [];
  outline(word);
  const covered = word.at(-1)?.range.getBoundingClientRect().bottom + 16 - sheet.getBoundingClientRect().top;
  if (covered > 0) scrollBy(0, covered);
}

// Each character of a sentence with its place on the page, leaving out pinyin, notes and flags.
function cellsOf(sentence) {
  const cells = [], walker = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    if (node.parentElement.closest('rt, .note, .reference, .flag')) continue;
    let offset = 0;
    for (const character of node.data) {
      const range = new Range();
      range.setStart(node, offset);
      range.setEnd(node, offset += character.length);
      cells.push({ character, range, word: node.parentElement.closest('.word') });
    }
  }
  return cells;
}

function tap(target, point) {
  const sentence = target.closest('#translation .sentence [lang=lzh]'), word = target.closest('.word');
  if (!sentence) return close();
  const all = cellsOf(sentence);
  const holds = ({ left, right, top, bottom }) =>
    left <= point?.x && point.x < right && top - 6 <= point.y && point.y < bottom + 6;
  let at = all.findIndex((cell) => (!word || cell.word === word) && [...cell.range.getClientRects()].some(holds));
  if (at < 0 && word) at = all.findIndex((cell) => cell.word === word);
  if (!/\p{Script=Han}/u.test(all[at]?.character ?? '')) return close();
  const first = Math.max(0, at - CONTEXT), cells = all.slice(first, at + CONTEXT), note = word?.querySelector('.note');
  const question = { text: cells.map((cell) => cell.character).join(''), at: at - first };
  if (note?.dataset.sense) {
    const inWord = cells.map((cell) => cell.word === word);
    Object.assign(question, { noted: [inWord.indexOf(true), inWord.lastIndexOf(true) + 1] });
    question.note = note.dataset.sense.slice(0, 1000);
  }
  show(question, note, cells);
}

document.addEventListener('click', (event) => {
  if (event.target.closest('#dictionary .close')) return close();
  if (!element.contains(event.target) && !String(getSelection())) tap(event.target, event);
});
document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') close();
  if (event.key === 'Enter' && event.target.matches('#translation .word')) tap(event.target);
});
form.addEventListener('submit', (event) => {
  event.preventDefault();
  show({ text: form.elements.word.value });
});
