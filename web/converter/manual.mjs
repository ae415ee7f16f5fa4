// Renders the guides and the reference as articles, which the page shows when a link names one.
import fs from 'node:fs';
import path from 'node:path/posix';
import {Marked} from 'marked';

const MAX_PICTURE = 50_000; // bytes

/** As GitHub makes them. */
const anchorOf = (/** @type {string} */ heading) => heading.toLowerCase().replace(/[^\w\- ]/g, '').replaceAll(' ', '-');

/**
 * @param {string} docs The manual's folder.
 * @param {string} page Its path there, which is also the article's id.
 * @param {string[]} pages All that the page will hold. A link to anything else becomes its words.
 */
function article(docs, page, pages) {
  const resolve = (/** @type {string} */ href) => (href ? path.join(path.dirname(page), href) : page);
  const marked = new Marked({renderer: {
    heading({tokens, depth, text}) {
      return `<h${depth + 1} id="${page}/${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth + 1}>`;
    },
    link({href, tokens}) {
      const [file, anchor] = href.split('#'), words = this.parser.parseInline(tokens);
      return pages.includes(resolve(file)) ? `<a href="#${resolve(file)}${anchor ? `/${anchor}` : ''}">${words}</a>` : words;
    },
    image({href, text}) {
      const bytes = fs.readFileSync(path.join(docs, resolve(href)));
      return bytes.length > MAX_PICTURE ? '' : `<img alt="${text}" src="data:image/${path.extname(href).slice(1)};base64,${bytes.toString('base64')}">`;
    },
  }});
  const body = marked.parse(fs.readFileSync(path.join(docs, page), 'utf8'), {async: false});
  return `<article id="${page}"><nav><a href="#">← Back to the converter</a></nav>${body}</article>`;
}

/** @param {string} docs */
export function renderManual(docs) {
  const pages = ['guides', 'reference'].flatMap(folder => fs.readdirSync(path.join(docs, folder)).sort().map(name => `${folder}/${name}`));
  return pages.map(page => article(docs, page, pages)).join('\n');
}
