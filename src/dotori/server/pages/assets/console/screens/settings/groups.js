// The settings that have forms. A kind has a `control(name, value)`, and `read(typed, old)`.

import { between, language, say } from "../../language.js";
import { input, listed, numberInput, select } from "../../parts/controls.js";

const MOST_WEIGHTS = 60;

const number = {
  control: (name, value) => numberInput(name, value, { placeholder: say("default", "기본값") }),
  read: (typed) => (typed === "" ? null : Number(typed)),
};

const text = { control: input, read: (typed) => typed.trim() || null };

const list = {
  control: (name, values) => input(name, values?.join(", ")),
  // A value may itself hold a comma, so a list that was not touched stays as it is.
  read: (typed, old) =>
    typed === (old ?? []).join(", ") ? old : typed.trim() ? listed(typed) : null,
};

const choice = (choices) => ({
  control: (name, value) => select(choices, value, null, { name }),
  read: (typed) => typed,
});

const toggle = {
  ...choice([
    [true, say("On", "켬")],
    [false, say("Off", "끔")],
  ]),
  read: (typed) => typed === "true",
};

/** One text, or one for each language. Then the box is for the reader's. */
const wording = {
  control: (name, value) => input(name, value?.constructor === Object ? value[language] : value),
  read: (typed, old) =>
    old?.constructor === Object ? { ...old, [language]: text.read(typed) } : text.read(typed),
};

const entry = (name, kind, label, hint) => ({ path: name.split("."), kind, label, hint });

export const groupsOf = (settings, fields, strategies) => [
  {
    title: say("Ranking", "순위"),
    note: say(
      "PageRank and freshness add at most their share of the text score.",
      "PageRank와 최신성은 텍스트 점수의 그 비율까지만 더합니다.",
    ),
    entries: [
      entry(
        "strategies.search",
        choice(strategies.search),
        say("Strategy", "전략"),
        say("What serves “default”", "“default” 요청에 쓸 전략"),
      ),
      entry(
        "learning.ranker",
        toggle,
        say("Learnt ranker", "학습된 순위"),
        say("Once one is trained", "학습한 모델이 있을 때"),
      ),
      entry("k1", number, "k1", say("How much repeated words count", "반복된 단어의 효과")),
      entry("b", number, "b", say("How much length counts against", "긴 문서의 감점 정도")),
      entry(
        "proximity",
        number,
        say("Proximity", "근접도"),
        say("For words that stand together", "단어가 붙어 있을 때의 가산"),
      ),
      entry(
        "signals.pagerank",
        number,
        "PageRank",
        say("For pages that many link to", "링크를 많이 받은 문서의 가산"),
      ),
      entry(
        "signals.freshness",
        number,
        say("Freshness", "최신성"),
        say("For recent documents", "최근 문서의 가산"),
      ),
      entry(
        "signals.half_life_days",
        number,
        say("Half-life", "반감기"),
        say("Of freshness, in days", "최신성 기준, 일 단위"),
      ),
      entry("search.diversity", number, say("Diversity", "다양성"), between(0, 1)),
    ],
  },
  {
    title: say("Field weights", "필드 가중치"),
    note: say(
      "Titles count 3 and most fields 1. With 0, a field is not searched.",
      "제목은 3, 나머지는 대부분 1입니다. 0이면 그 필드는 검색하지 않습니다.",
    ),
    entries: [...new Set([...Object.keys(settings.weights), ...fields])]
      .slice(0, MOST_WEIGHTS)
      .sort()
      .map((field) => ({ path: ["weights", field], kind: number, label: field })),
  },
  {
    title: say("Understanding", "검색어 이해"),
    entries: [
      entry("typos.enabled", toggle, say("Mend typos", "오타 교정")),
      entry(
        "language",
        text,
        say("Stemmer", "어간 추출 언어"),
        say("A change rebuilds the index", "바꾸면 색인을 다시 만듭니다"),
      ),
      entry(
        "user_words",
        list,
        say("Korean words to keep whole", "사용자 사전"),
        say("With commas between", "쉼표로 구분"),
      ),
      entry(
        "semantic.weight",
        number,
        say("Weight of meaning", "의미 검색 비중"),
        say("0 to 1. Unset, it is calibrated", "0 ~ 1, 비우면 자동 보정"),
      ),
    ],
  },
  {
    title: say("Recommendations", "추천"),
    entries: [
      entry("strategies.recommend", choice(strategies.recommend), say("Strategy", "전략")),
      entry("recommend.diversity", number, say("Diversity", "다양성"), between(0, 1)),
      entry(
        "recommend.popularity_penalty",
        number,
        say("Popularity penalty", "인기도 감점"),
        between(0, 1),
      ),
      entry(
        "recommend.trial_position",
        number,
        say("Place for new items", "새 항목 자리"),
        say("With 0, none", "0이면 쓰지 않음"),
      ),
    ],
  },
  {
    title: say("Search page", "검색 페이지"),
    entries: [
      entry("page.title", wording, say("Title", "제목")),
      entry(
        "page.facets",
        list,
        say("Facets", "필터 항목"),
        say("Unset, they are chosen for you", "비우면 자동 선택"),
      ),
      entry("page.examples", list, say("Example queries", "예시 검색어")),
      entry("page.currency", text, say("Currency", "통화"), "KRW, USD"),
    ],
  },
  {
    title: say("How long data is kept", "데이터 보관 기간"),
    note: say(
      "In days. What is older is deleted for good.",
      "일 단위입니다. 이보다 오래된 것은 영구히 삭제됩니다.",
    ),
    entries: [
      entry(
        "events.keep_requests_days",
        number,
        say("Requests", "요청 기록"),
        say("With 0, none are logged", "0이면 기록하지 않음"),
      ),
      entry(
        "events.keep_days",
        number,
        say("Events", "이벤트"),
        say("Unset, for ever", "비우면 계속 보관"),
      ),
    ],
  },
];
