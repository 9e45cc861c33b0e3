// Training, its reports, and the versions that it made.

import { h } from "../../dom.js";
import { moment, say } from "../language.js";
import { action } from "../parts/actions.js";
import { card, empty, faint, toolbar } from "../parts/layout.js";
import { region } from "../parts/region.js";
import { isUnfinished, latestTask, statusOf } from "./data/tasks.js";
import { modelCard } from "./models/versions.js";

export const models = {
  id: "models",
  title: say("Models", "모델"),
  purpose: say(
    "Training learns from clicks and purchases, and reports on data that it held back.",
    "클릭과 구매로 학습하고, 학습에 쓰지 않은 데이터로 검증합니다.",
  ),
  icon: "M3 15l4.5-5 3.5 3 6-8M13 5h4v4",

  show({ api }, parameters) {
    const load = async (options) => {
      // The task is read first, so that the versions are no older than its end.
      const task = await latestTask(api, "train", options);
      const [kept, { learning }] = await api.getAll(["models", "settings"], options);
      return { task, kept, learning };
    };
    const draw = ({ task, kept, learning }) => {
      const shared = { api, parameters, changed: shown.reload };
      const cards = [
        modelCard("ranker", kept.ranker, task?.result?.ranker, {
          ...shared,
          isOff: !learning.ranker,
        }),
        modelCard("recommender", kept.recommender, task?.result, shared),
      ];
      return [trainer(api, task, shown.reload), cards.some(Boolean) ? cards : untrained()];
    };
    const shown = region(load, draw, ({ task }) => isUnfinished(task));
    return shown;
  },
};

function trainer(api, task, changed) {
  const train = () => api.post("tasks", { kind: "train" }).then(changed);
  const attributes = { class: "primary", "aria-disabled": isUnfinished(task) && "true" };
  return toolbar(
    action(say("Train now", "지금 학습"), train, attributes),
    task && h("div", { role: "status" }, statusOf(task)),
    task?.finished_at && faint(say("Last run: ", "마지막 실행: "), moment(task.finished_at)),
  );
}

function untrained() {
  const advice = say(
    "Until then, search and recommendations work without models.",
    "그전까지는 모델 없이 검색과 추천이 동작합니다.",
  );
  return card(null, empty(say("Nothing is trained yet", "아직 학습한 모델이 없습니다"), advice));
}
