// How search is doing, and what the server is working on.

import { h } from "../../dom.js";
import { address, showAgain } from "../address.js";
import { counted, language, say } from "../language.js";
import { empty } from "../parts/layout.js";
import { sources } from "./data/sources.js";
import { recentWork } from "./data/tasks.js";
import { traffic } from "./overview/traffic.js";
import { overPeriod } from "./period.js";

export const overview = {
  id: "overview",
  title: say("Overview", "개요"),
  purpose: say(
    "What people search for, and whether they find it.",
    "사람들이 무엇을 검색하고, 잘 찾는지 봅니다.",
  ),
  icon: "M3 17V9M8 17V3M13 17v-6M18 17V6",

  async show(workspace, parameters) {
    const { documents } = await workspace.api.get(workspace.api.base.slice(0, -1));
    return documents ? filled(workspace, parameters, documents) : firstSteps(workspace);
  },
};

function filled(workspace, parameters, documents) {
  const size = counted(documents, "document", "문서 #개");
  const [bar, figures] = overPeriod(workspace, parameters, traffic, size);
  return [loop(workspace), bar, figures, recentWork(workspace, figures.reload)];
}

/** When the first documents are in, the overview proper takes its place. */
function firstSteps(workspace) {
  const work = recentWork(workspace, showAgain);
  const advice = say(
    "Give it a file, or a site to read.",
    "파일을 올리거나 사이트를 수집해 보세요.",
  );
  return [
    empty(say("This collection is empty", "컬렉션이 비어 있습니다"), advice),
    sources(workspace, work.watch),
    work,
  ];
}

function loop({ api }) {
  const steps = [
    [
      `${api.base}page?lang=${language}`,
      say("Search and click", "검색하고 클릭"),
      say("As a visitor would", "방문자처럼 써 보기"),
    ],
    [
      address("failed"),
      say("Mend what failed", "실패 고치기"),
      say("Accept synonyms", "동의어 제안 수락"),
    ],
    [address("models"), say("Train", "학습"), say("Learn from the clicks", "클릭으로 순위 학습")],
    [
      address("experiments"),
      say("Test and ship", "실험하고 배포"),
      say("Keep what wins", "이긴 쪽을 적용"),
    ],
  ];
  const step = ([href, name, gist], number) =>
    h(
      "li",
      {},
      h("a", { href, target: !number && "_blank" }, h("b", {}, name), h("small", {}, gist)),
    );
  return h(
    "ol",
    { class: "loop", "aria-label": say("How search gets better", "검색 개선 순서") },
    steps.map(step),
  );
}
