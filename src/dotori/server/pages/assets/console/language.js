// The console's two languages. Each text stands in both where it is used, so neither can lack one.

export const language = document.documentElement.lang;

export const say = (english, korean) => (language === "ko" ? korean : english);

const MISSING = "–";

const styled = (style) => {
  const { format } = new Intl.NumberFormat(language, style);
  return (value) => (value == null ? MISSING : format(value));
};

export const whole = styled({ maximumFractionDigits: 0 });
export const decimal = styled({ maximumSignificantDigits: 3 });
export const score = styled({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
export const gain = styled({
  minimumFractionDigits: 3,
  maximumFractionDigits: 3,
  signDisplay: "exceptZero",
});
export const percent = styled({ style: "percent", maximumFractionDigits: 1 });
export const change = styled({
  style: "percent",
  maximumFractionDigits: 1,
  signDisplay: "exceptZero",
});
export const share = styled({ style: "percent", maximumSignificantDigits: 3 });
export const signed = styled({ maximumSignificantDigits: 3, signDisplay: "exceptZero" });
export const milliseconds = (value) => (value == null ? MISSING : `${decimal(value)} ms`);
export const between = (low, high) => say(`${low} to ${high}`, `${low} ~ ${high}`);
export const chance = (p) => (p < 0.001 ? "p < 0.001" : `p = ${score(p)}`);

/** `counted(2, ["query", "queries"], "검색어 #개")`. A regular plural may be left out. */
export function counted(count, nouns, korean) {
  const [one, many = `${one}s`] = [nouns].flat();
  return say(`${whole(count)} ${count === 1 ? one : many}`, korean.replace("#", whole(count)));
}

/** A table's entry for a name from the API. A name that it lacks stands for itself. */
export const named = (table) => (name) => (Object.hasOwn(table, name) ? table[name] : name);

// The API gives times as Unix seconds, or in ISO 8601.
const dateOf = (time) => new Date(typeof time === "number" ? 1_000 * time : time);

const dated = (style) => {
  const { format } = new Intl.DateTimeFormat(language, style);
  return (time) => (time == null ? MISSING : format(dateOf(time)));
};

export const day = dated({ month: "short", day: "numeric" });
export const clock = dated({ timeStyle: "short" });
export const second = dated({ timeStyle: "medium" });
export const moment = dated({ dateStyle: "medium", timeStyle: "short" });

export const secondsBetween = (start, end) => (dateOf(end) - dateOf(start)) / 1_000;

const UNITS = Object.entries({ day: 86_400, hour: 3_600, minute: 60, second: 1 });

export function duration(seconds) {
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? UNITS.at(-1);
  const style = { style: "unit", unit, unitDisplay: "long", maximumFractionDigits: 1 };
  return (seconds / length).toLocaleString(language, style);
}
