// What the page and the box say, in each language.

const en = {
  language: "en",
  search: "Search",
  suggestions: "Suggestions and results",
  tryThese: "Try",
  count: (total) => `${total.toLocaleString("en")} ${total === 1 ? "result" : "results"}`,
  onPage: (page) => `page ${page}`,
  seeAll: (total) => (total === 1 ? "See the result" : `See all ${en.count(total)}`),
  partial: "Some results may be missing. Try again in a moment.",
  corrected: (query) => ["Showing results for ", query, "."],
  insteadOf: (query) => ["Search instead for ", query],
  dropped: (words) => ["Nothing has every word, so these results leave out ", words, "."],
  nothing: (query) => (query ? `No results for “${query}”` : "No results"),
  tryOtherWords: "Check the spelling, or try a more general word.",
  tryFewerFilters: "The filters may be hiding what you want.",
  noDocuments: "There is nothing to search yet.",
  failed: "The search did not work",
  offline: "The server cannot be reached. Check your connection.",
  busy: "Too many searches at once. Wait a moment.",
  retry: "Try again",
  filters: "Filters",
  clearFilters: "Clear filters",
  remove: (label) => `Remove ${label}`,
  more: (count) => `Show ${count} more`,
  fewer: "Show fewer",
  least: "Min",
  most: "Max",
  apply: "Apply",
  under: (high) => `Under ${high}`,
  upTo: (high) => `Up to ${high}`,
  from: (low) => `${low} and up`,
  yes: "Yes",
  no: "No",
  previous: "Previous",
  next: "Next",
  gone: "This is no longer here",
  open: "Open",
  linked: "See also",
  similar: "Similar",
  similarTo: (title) => `Similar to ${title}`,
  forYou: "For you",
  popular: "Popular now",
  forget: "Clear my history",
  sponsored: "Sponsored",
  because: (title) => `Because you viewed ${title}`,
  sorts: {
    relevance: "Best match",
    cheapest: "Price: low to high",
    dearest: "Price: high to low",
    newest: "Newest",
    best_rated: "Best rated",
  },
  fields: { id: "ID" },
};

const ko = {
  language: "ko",
  search: "검색",
  suggestions: "추천 검색어와 검색 결과",
  tryThese: "예시",
  count: (total) => `검색 결과 ${total.toLocaleString("ko")}개`,
  onPage: (page) => `${page}페이지`,
  seeAll: (total) => `${ko.count(total)} 모두 보기`,
  partial: "일부 결과가 빠져 있을 수 있습니다. 잠시 후 다시 시도해 주세요.",
  corrected: (query) => [query, " 검색 결과입니다."],
  insteadOf: (query) => ["입력한 그대로 검색: ", query],
  dropped: (words) => ["모든 단어가 들어간 결과가 없어 다음을 빼고 찾았습니다: ", words],
  nothing: (query) => (query ? `“${query}” 검색 결과가 없습니다` : "검색 결과가 없습니다"),
  tryOtherWords: "철자를 확인하거나 더 일반적인 단어로 검색해 보세요.",
  tryFewerFilters: "필터 때문에 보이지 않을 수 있습니다.",
  noDocuments: "아직 검색할 문서가 없습니다.",
  failed: "검색하지 못했습니다",
  offline: "서버에 연결할 수 없습니다. 네트워크를 확인해 주세요.",
  busy: "요청이 너무 많습니다. 잠시 기다려 주세요.",
  retry: "다시 시도",
  filters: "필터",
  clearFilters: "필터 초기화",
  remove: (label) => `${label} 해제`,
  more: (count) => `${count}개 더 보기`,
  fewer: "접기",
  least: "최소",
  most: "최대",
  apply: "적용",
  under: (high) => `${high} 미만`,
  upTo: (high) => `${high} 이하`,
  from: (low) => `${low} 이상`,
  yes: "예",
  no: "아니요",
  previous: "이전",
  next: "다음",
  gone: "더 이상 없는 항목입니다",
  open: "열기",
  linked: "함께 보기",
  similar: "비슷한 항목",
  similarTo: (title) => `${title}: 비슷한 항목`,
  forYou: "맞춤 추천",
  popular: "지금 인기",
  forget: "내 기록 지우기",
  sponsored: "광고",
  because: (title) => `최근 본 항목: ${title}`,
  sorts: {
    relevance: "정확도순",
    cheapest: "낮은 가격순",
    dearest: "높은 가격순",
    newest: "최신순",
    best_rated: "평점순",
  },
  fields: {
    author: "작성자",
    brand: "브랜드",
    category: "카테고리",
    color: "색상",
    date: "날짜",
    department: "분야",
    genre: "장르",
    genres: "장르",
    id: "ID",
    in_stock: "재고 있음",
    language: "언어",
    level: "수준",
    path: "경로",
    price: "가격",
    rating: "평점",
    size: "크기",
    tags: "태그",
    type: "종류",
    year: "연도",
  },
};

export const wordsFor = (language) => (/^ko\b/i.test(language) ? ko : en);

/** `in_stock` reads as "In stock", and `brand_en` as "Brand". */
export function fieldLabel(field, words) {
  const name = field.replace(/_(en|ko)$/, "");
  if (Object.hasOwn(words.fields, name.toLowerCase())) return words.fields[name.toLowerCase()];
  const spaced = name.replace(/[_.]+/g, " ").replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export function valueLabel(value, words) {
  return { __proto__: null, true: words.yes, false: words.no }[value] ?? String(value);
}

export function amount(number, currency, words) {
  const money = /^[a-z]{3}$/i.test(currency) ? { style: "currency", currency } : {};
  const style = { ...money, trailingZeroDisplay: "stripIfInteger" };
  return Number(number).toLocaleString(words.language, style);
}
