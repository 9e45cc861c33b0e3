// The screens, in the order of the menu. `show(workspace, parameters)` gives a screen's elements.

import { say } from "./language.js";
import { data } from "./screens/data.js";
import { experiments } from "./screens/experiments.js";
import { failed } from "./screens/failed.js";
import { judgments } from "./screens/judgments.js";
import { keys } from "./screens/keys.js";
import { links } from "./screens/links.js";
import { models } from "./screens/models.js";
import { overview } from "./screens/overview.js";
import { playground } from "./screens/playground.js";
import { rules } from "./screens/rules.js";
import { settings } from "./screens/settings.js";
import { synonyms } from "./screens/synonyms.js";
import { users } from "./screens/users.js";

export const MENU = [
  [null, [overview]],
  [say("Search", "검색"), [playground, judgments, failed, synonyms, rules]],
  [say("Learning", "학습"), [users, models, experiments]],
  [say("Collection", "컬렉션"), [data, links, settings, keys]],
];

export const SCREENS = MENU.flatMap(([, screens]) => screens);
