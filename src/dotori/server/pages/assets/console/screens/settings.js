// The editor of settings: forms for the usual ones, and JSON for all.

import { fill, h } from "../../dom.js";
import { say } from "../language.js";
import { form } from "../parts/actions.js";
import { labelled, parsed } from "../parts/controls.js";
import { card } from "../parts/layout.js";
import { toast } from "../parts/overlays.js";
import { groupsOf } from "./settings/groups.js";
import { patchBetween, patchOf, valueAt } from "./settings/patches.js";

export const settings = {
  id: "settings",
  title: say("Settings", "설정"),
  purpose: say(
    "A change holds from the next request. An empty box means the default.",
    "바꾸면 다음 요청부터 적용됩니다. 비워 두면 기본값을 씁니다.",
  ),
  icon: "M3 6h8m4 0h2M3 14h2m4 0h8M13 4v4M7 12v4",

  async show(workspace) {
    const { api } = workspace;
    let [current, { fields }, strategies] = await api.getAll(["settings", "fields", "strategies"]);
    const text = h("textarea", { name: "json", rows: 16, class: "code", spellcheck: "false" });
    const groups = groupsOf(current, fields, strategies).map((group) => ({
      ...group,
      grid: h("div", { class: "grid" }),
    }));

    const draw = ({ entries, grid }) =>
      fill(
        grid,
        entries.map(({ path, label, hint, kind }) =>
          labelled(label, kind.control(nameOf(path), valueAt(current, path)), hint),
        ),
      );

    /** Only what was touched is sent, so that the rest keeps following the defaults. */
    const save = async (changes, shown) => {
      current = await workspace.configure(changes);
      shown.forEach(draw);
      text.value = JSON.stringify(current, null, 2);
      toast(say("Saved", "저장했습니다"));
    };
    const groupCard = (group) => {
      const submit = (typed) => {
        const values = group.entries.map(({ path, kind }) => [
          path,
          kind.read(typed.get(nameOf(path)), valueAt(current, path)),
        ]);
        const isChanged = ([path, value]) =>
          JSON.stringify(value) !== JSON.stringify(valueAt(current, path));
        return save(patchOf(values.filter(isChanged)), [group]);
      };
      return card(group.title, form(draw(group), submit), { note: group.note });
    };

    text.value = JSON.stringify(current, null, 2);
    const everything = form(labelled("JSON", text), (typed) =>
      save(patchBetween(current, parsed(typed.get("json"))), groups),
    );
    const note = say(
      "Remove a line to put its setting back to the default.",
      "줄을 지우면 그 설정은 기본값으로 돌아갑니다.",
    );
    return [groups.map(groupCard), card(say("All settings", "전체 설정"), everything, { note })];
  },
};

const nameOf = (path) => path.join(".");
