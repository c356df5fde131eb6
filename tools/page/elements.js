// Builds elements. A string only ever becomes a text node, so nothing in a trace can be markup.

const byId = id => document.getElementById(id);

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

// An attribute that is a function listens for the event of its name. False children are left out.
const html = (tag, attributes, ...children) =>
  furnish(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const fill = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));
const classes = (...names) => names.filter(Boolean).join(' ');
const grouped = number => String(number).replace(/\B(?=(\d{3})+$)/g, ',');
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
const shortened = (text, most) =>
  text.length <= most ? text : text.slice(0, Math.max(most - 1, 0)) + '…';
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

// The first index whose item's key is at least `wanted`, in a list that is sorted by key.
function lowerBound(list, wanted, keyOf) {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >> 1;
    if (keyOf(list[middle]) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
