// Tasks, as several screens list them.

import { h } from "../../../dom.js";
import { route } from "../../address.js";
import { duration, moment, named, say, secondsBetween, whole } from "../../language.js";
import { action } from "../../parts/actions.js";
import { badge, card, faint, link, row, table } from "../../parts/layout.js";
import { region } from "../../parts/region.js";
import { reportOf } from "./reports.js";

const RECENT = 4;

export const KINDS = named({
  backup: say("Backup", "백업"),
  crawl: say("Crawl", "사이트 수집"),
  embed: say("Embedding", "임베딩"),
  load: say("File", "파일 읽기"),
  rebuild: say("Rebuild", "색인 재생성"),
  simulate: say("Simulated traffic", "모의 트래픽"),
  sync: say("Database sync", "데이터베이스 동기화"),
  train: say("Training", "학습"),
});

const STATUSES = {
  queued: [say("Queued", "대기 중")],
  running: [say("Running", "실행 중"), "busy"],
  cancelling: [say("Cancelling", "취소 중"), "busy"],
  succeeded: [say("Done", "완료"), "good"],
  failed: [say("Failed", "실패"), "bad"],
  cancelled: [say("Cancelled", "취소됨")],
};

export const isUnfinished = (task) => Boolean(task) && !task.finished_at;

export const subjectOf = ({ options }) =>
  faint([options.urls ?? options.source ?? []].flat().join(", "));

/** The latest task of a kind, with its result. */
export async function latestTask(api, kind, options) {
  const [task] = (await api.get(route`tasks?kind=${kind}&limit=1`, options)).tasks;
  return task?.finished_at ? api.get(route`tasks/${task.id}`, options) : task;
}

export function statusOf({ status, progress, error }) {
  const { stage, done, total } = (status === "running" && progress) || {};
  return [
    row(
      badge(...STATUSES[status]),
      status === "running" &&
        h("progress", {
          "aria-label": stage ?? STATUSES.running[0],
          max: total,
          value: total && done,
        }),
      stage &&
        faint(h("span", { lang: "en" }, stage), total && ` ${whole(done)} / ${whole(total)}`),
    ),
    error && h("small", { lang: "en", class: "cause" }, error.message),
  ];
}

export function taskTable(api, tasks, changed) {
  const name = (task) => [
    h("p", {}, link(KINDS(task.kind), "data", { task: task.id })),
    subjectOf(task),
  ];
  const took = ({ started_at, finished_at }) =>
    started_at && finished_at && duration(secondsBetween(started_at, finished_at));
  const stop = (task) =>
    isUnfinished(task) &&
    action(say("Cancel", "취소"), () => api.post(route`tasks/${task.id}/cancel`).then(changed), {
      class: "plain",
    });
  const columns = [
    [say("Task", "작업"), name],
    [say("Status", "상태"), statusOf],
    [say("Submitted", "등록"), ({ created_at }) => moment(created_at), "time"],
    [say("Took", "소요 시간"), took, "time"],
    tasks.some(isUnfinished) && ["", stop, "tools"],
  ];
  return table(columns, tasks);
}

/** The last few tasks, and the reports of the last crawl and file. */
export function recentWork({ api }, onSuccess) {
  let watched = [];
  const load = async (options) => {
    const { tasks } = await api.get(`tasks?limit=${RECENT}`, options);
    const hasSucceeded = tasks.some(
      ({ id, status }) => watched.includes(id) && status === "succeeded",
    );
    if (hasSucceeded && work.isConnected) onSuccess();
    watched = tasks.filter(isUnfinished).map(({ id }) => id);
    const reported = ["crawl", "load"].map((kind) => latestTask(api, kind, options));
    return [tasks, await Promise.all(reported)];
  };
  const draw = ([tasks, reported]) => {
    const tools = link(say("All tasks", "전체 작업"), "data");
    return [
      tasks.length > 0 && card(say("Tasks", "작업"), taskTable(api, tasks, work.reload), { tools }),
      reported.filter(Boolean).map(reportOf),
    ];
  };
  const work = region(load, draw, ([tasks]) => tasks.some(isUnfinished));
  /** A task that was just submitted may be done before it is first seen. */
  work.watch = ({ id }) => {
    watched.push(id);
    return work.reload();
  };
  return work;
}
