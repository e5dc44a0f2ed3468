// The targets' sounds, one at a time: recordings, and words in the browser's own voices.

const FAIR_SHARE = 2000; // A sound may go on for this long while another waits.
const DOUBLE_CLICK = 500;
const MOST_AT_ONCE = 2; // More is a leap through a replay, and not a move.
const VOICES_PATIENCE = 2000;
const SPEECH_PATIENCE = 4000;

const NOT_ALLOWED = Symbol();
const NOT_PLAYABLE = Symbol();

// All the views of a widget share one speaker, so that a sound is heard once.
class Speaker {
  #recordings = new Recordings();
  #voices = new Voices(() => this.#report());
  #known = new Map(); // each target that has a sound, by its move
  #waiting = [];
  #playing = null;
  #timer = null;
  #problem = "";
  #reported = "";

  constructor(store) {
    this.store = store;
  }

  get target() {
    return this.#playing?.target ?? null;
  }

  // What the player must be told about sounds that cannot be heard.
  get note() {
    const { words } = this.store;
    const lacking = new Set(this.#voices.lacking.map((tag) => languageName(tag, words.language)));
    const languages = new Intl.ListFormat(words.language, { type: "disjunction" }).format(lacking);
    const sentences = [
      languages &&
        words.gettext("This browser has no voice for {languages}, so the words are only shown.", { languages }),
      this.#problem === NOT_ALLOWED &&
        words.gettext("The browser held a sound back. Click on what should have played."),
      this.#problem === NOT_PLAYABLE &&
        words.gettext("This browser cannot play that sound. The file may be damaged, or need to be MP3."),
    ];
    return sentences.filter(Boolean).join(" ");
  }

  // The text items that take the place of words which cannot be said.
  standIns() {
    const isMute = ({ standIn, language }) => standIn && this.#voices.lacking.includes(language);
    const sounds = [...this.#known.values()].map(({ sound }) => sound);
    return sounds.filter(isMute).map(({ standIn }) => standIn);
  }

  labelOf({ label, sound }) {
    return this.standIns().includes(sound?.standIn) ? `${label}: ${sound.text}` : label;
  }

  // Plays the sounds that an update has brought. Those of a game just opened are not news.
  onUpdate({ isNewGame, isAudible }) {
    const before = this.#known;
    const targets = [...this.store.targets.values()].filter(({ sound }) => sound);
    this.#known = new Map(targets.map((target) => [target.move, target]));
    this.#voices.expect(this.store.facts.languages);
    if (isNewGame) {
      this.#problem = "";
      this.stop();
    }
    const came = targets.filter(({ move, sound }) => before.get(move)?.sound.name !== sound.name);
    if (isAudible && !isNewGame && came.length && came.length <= MOST_AT_ONCE) {
      const stillThere = this.#waiting.filter(({ move }) => this.#known.has(move));
      this.#waiting = [...stillThere, ...came].slice(-MOST_AT_ONCE);
      this.#makeWay();
    }
    this.#report();
  }

  playAgain(target) {
    const isJustBegun = this.target?.move === target.move && this.#age < DOUBLE_CLICK;
    if (isJustBegun) return;
    this.#waiting = [target, ...this.#waiting.filter(({ move }) => move !== target.move)];
    this.#next();
  }

  stop() {
    this.#waiting = [];
    if (this.#playing) this.#next();
  }

  // Safari lets only a gesture start a sound, and the kernel's answer comes after the gesture.
  // Once a gesture has used a player, though, that player is free.
  unlock() {
    if (this.#playing) return;
    this.#recordings.unlock();
    this.#voices.unlock();
  }

  get #age() {
    return performance.now() - this.#playing.began;
  }

  #makeWay() {
    clearTimeout(this.#timer);
    if (!this.#playing) this.#next();
    else this.#timer = setTimeout(() => this.#next(), FAIR_SHARE - this.#age);
  }

  async #next() {
    clearTimeout(this.#timer);
    this.#playing?.life.abort();
    const target = this.#waiting.shift();
    const life = new AbortController();
    this.#playing = target && { target, life, began: performance.now() };
    this.#report();
    if (!target) return;
    if (this.#waiting.length) this.#makeWay();
    const { sound } = target;
    const problem = await (sound.language
      ? this.#voices.say(sound, life.signal)
      : this.#recordings.play(this.store.recordings.get(sound.name), life.signal));
    if (life.signal.aborted) return;
    this.#problem = problem;
    this.#next();
  }

  #report() {
    const [before, now] = [this.#reported, this.note];
    this.#reported = now;
    this.store.showSounds(before !== now);
  }
}

// Each player's promise gives the problem, or "" if there was none.

class Recordings {
  #audio = new Audio();

  unlock() {
    if (!this.#audio.src) this.#audio.load();
  }

  play(url, signal) {
    const audio = this.#audio;
    signal.addEventListener("abort", () => {
      audio.removeAttribute("src");
      audio.load();
    });
    return new Promise((resolve) => {
      audio.addEventListener("ended", () => resolve(""), { signal });
      audio.addEventListener("error", () => resolve(NOT_PLAYABLE), { signal });
      audio.src = url;
      audio.play().catch(({ name }) => resolve(name === "NotAllowedError" ? NOT_ALLOWED : NOT_PLAYABLE));
    });
  }
}

// Nothing here touches the browser's speech until a game asks for a language.
class Voices {
  #languages = [];
  #failed = new Set();
  #loading = null;
  #hasWaited = false;
  #isUnlocked = false;
  #found = new Map();

  constructor(onChange) {
    this.onChange = onChange;
  }

  get lacking() {
    const isLacking = (tag) => this.#failed.has(tag) || (this.#hasWaited && !this.#voiceFor(tag));
    return this.#languages.filter(isLacking);
  }

  // A browser lists its voices some time after it is first asked, and may add more later.
  expect(languages) {
    this.#languages = languages;
    if (!languages.length || this.#loading) return;
    this.#loading = new Promise((resolve) => {
      const checkVoices = () => {
        this.#found.clear();
        if (this.#hasWaited || this.#languages.every((tag) => this.#voiceFor(tag))) resolve();
        this.onChange();
      };
      window.speechSynthesis?.addEventListener("voiceschanged", checkVoices);
      setTimeout(checkVoices);
      setTimeout(() => {
        this.#hasWaited = true;
        checkVoices();
      }, VOICES_PATIENCE);
    });
  }

  unlock() {
    const voice = !this.#isUnlocked && this.#languages.map((tag) => this.#voiceFor(tag)).find(Boolean);
    if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(""), { voice }));
  }

  async say({ text, language }, signal) {
    if (!this.#voiceFor(language)) await this.#loading;
    const voice = this.#voiceFor(language);
    if (!voice || signal.aborted) return "";
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang });
    return new Promise((resolve) => {
      const fail = ({ error } = {}) => {
        if (!/not-allowed|interrupted|canceled/.test(error)) this.#failed.add(language);
        resolve(error === "not-allowed" ? NOT_ALLOWED : "");
      };
      const timer = setTimeout(fail, SPEECH_PATIENCE); // A broken voice may just say nothing.
      const on = (type, handle) => utterance.addEventListener(type, handle, { signal });
      on("start", () => {
        clearTimeout(timer);
        this.#isUnlocked = true;
        if (this.#failed.delete(language)) this.onChange();
      });
      on("end", () => resolve(""));
      on("error", fail);
      signal.addEventListener("abort", () => {
        clearTimeout(timer);
        if (speechSynthesis.speaking || speechSynthesis.pending) speechSynthesis.cancel();
      });
      speechSynthesis.speak(utterance);
    });
  }

  #voiceFor(tag) {
    if (!this.#found.has(tag)) this.#found.set(tag, bestVoice(tag));
    return this.#found.get(tag);
  }
}

// A voice on the device comes first, as any other sends the words to a server.
function bestVoice(tag) {
  const wanted = localeOf(tag);
  let [best, most] = [null, -1];
  for (const voice of window.speechSynthesis?.getVoices() ?? []) {
    const { language, region } = localeOf(voice.lang);
    const merit = 4 * voice.localService + 2 * (region === wanted.region) + voice.default;
    if (language === wanted.language && merit > most) [best, most] = [voice, merit];
  }
  return best;
}

// "es" becomes Spanish as in Spain. Android writes "es_ES".
function localeOf(tag) {
  try {
    return new Intl.Locale(tag.replaceAll("_", "-")).maximize();
  } catch {
    return { language: tag };
  }
}

function languageName(tag, inLanguage) {
  try {
    return new Intl.DisplayNames(inLanguage, { type: "language" }).of(tag);
  } catch {
    return tag;
  }
}

// The sign, in one view, of which target is being heard.
class SoundMark {
  element = make("div", "pw-sounding", make("span", "", ...[1, 2, 3, 4].map(() => make("i", ""))));

  constructor() {
    this.element.hidden = true;
  }

  show(target, size) {
    this.element.hidden = !target?.box; // A note under the board has none.
    if (target?.box) place(this.element, target.box, size);
  }
}
