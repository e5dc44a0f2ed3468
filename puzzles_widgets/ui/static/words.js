// A script's language. Python finds each message by its call to gettext, so keep it one plain string.

class Words {
  constructor({ language, direction, translations }) {
    Object.assign(this, { language, direction, translations });
  }

  gettext(message, values = {}) {
    return (this.translations[message] ?? message).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  }

  isolated(text) {
    return this.direction === "rtl" ? `\u2068${text}\u2069` : text;
  }

  listed(texts) {
    return texts.map((text) => this.isolated(text)).join(", ");
  }

  // Tells the layout and screen readers which language is inside an element.
  mark(element) {
    Object.assign(element, { lang: this.language, dir: this.direction });
  }
}
