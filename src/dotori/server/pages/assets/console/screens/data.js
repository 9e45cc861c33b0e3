// Getting documents in, and the server's background work.

import { h } from "../../dom.js";
import { route } from "../address.js";
import { duration, moment, say } from "../language.js";
import { action } from "../parts/actions.js";
import { card, empty, link, table, toolbar } from "../parts/layout.js";
import { region } from "../parts/region.js";
import { reportOf } from "./data/reports.js";
import { sources } from "./data/sources.js";
import { KINDS, isUnfinished, subjectOf, taskTable } from "./data/tasks.js";

const CHORES = [
  ["embed", say("Turn on search by meaning", "의미 검색 켜기")],
  ["backup", say("Back up", "백업")],
  ["rebuild", say("Rebuild the index", "색인 다시 만들기")],
];

export const data = {
  id: "data",
  title: say("Data and tasks", "데이터와 작업"),
  purpose: say(
    "Add documents, and follow the work that runs in the background.",
    "문서를 추가하고 백그라운드 작업을 지켜봅니다.",
  ),
  icon: "M4 5c0-3 12-3 12 0s-12 3-12 0v10c0 3 12 3 12 0V5M4 10c0 3 12 3 12 0",

  show(workspace, { task }) {
    const { api } = workspace;
    if (task) return oneTask(api, task);
    const work = region(
      (options) => api.getAll(["tasks", "schedules"], options),
      ([{ tasks }, { schedules }]) => [
        card(
          say("Tasks", "작업"),
          tasks.length
            ? taskTable(api, tasks, work.reload)
            : empty(say("No tasks yet", "아직 작업이 없습니다")),
          {
            tools: CHORES.map(([kind, label]) =>
              action(label, () => api.post("tasks", { kind }).then(work.reload)),
            ),
          },
        ),
        schedules.length > 0 &&
          card(say("Schedules", "예약 작업"), scheduleTable(api, schedules, work.reload)),
      ],
      ([{ tasks }]) => tasks.some(isUnfinished),
    );
    return [sources(workspace, work.reload), work];
  },
};

function oneTask(api, id) {
  const draw = (task) => [card(null, taskTable(api, [task], shown.reload)), reportOf(task)];
  const shown = region((options) => api.get(route`tasks/${id}`, options), draw, isUnfinished);
  return [toolbar(link(say("← All tasks", "← 전체 작업"), "data")), shown];
}

function scheduleTable(api, schedules, changed) {
  const remove = ({ id }) =>
    action(say("Remove", "삭제"), () => api.send("DELETE", route`schedules/${id}`).then(changed), {
      class: "plain",
    });
  const columns = [
    [say("Task", "작업"), (schedule) => [h("p", {}, KINDS(schedule.kind)), subjectOf(schedule)]],
    [say("Every", "주기"), ({ every }) => duration(every)],
    [say("Next", "다음 실행"), ({ next_at }) => moment(next_at)],
    ["", remove, "tools"],
  ];
  return table(columns, schedules);
}
