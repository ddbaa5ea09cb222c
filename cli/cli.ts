#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { type Command, type Options, parse, USAGE, wholeNumber } from "./arguments.ts";
import { ask } from "./ask.ts";
import { packaged } from "./core.ts";
import { embed } from "./embed.ts";
import { startingFrom } from "./model.ts";
import { output } from "./output.ts";
import { plot } from "./plot.ts";
import { cannot, isRefusal, WriteFailure } from "./refusal.ts";
import { serve } from "./serve.ts";
import { linkTo, pageOf } from "./share.ts";
import { complete, lessons, load, readBytes, type Source } from "./source.ts";
import { tell, write } from "./terminal.ts";
import { train } from "./train.ts";
import { verify } from "./verify.ts";

function opened(experiment: string, options: Options): Source {
  const source = load(experiment, options.data, options["test-data"]);
  for (const warning of source.opened.warnings) tell(warning);
  return source;
}

function toTrain(experiment: string, options: Options): Source {
  const given = complete(opened(experiment, options));
  if (options.model === undefined) return given;
  const { source, doubt } = startingFrom(given, readBytes(options.model));
  if (doubt) tell(doubt);
  return source;
}

const COMMANDS: Record<Command, (operands: string[], options: Options) => unknown> = {
  help: () => write(USAGE),
  version: () => write(`${JSON.parse(readFileSync(packaged("package.json"), "utf8")).version}\n`),
  run: ([experiment], options) => train(toTrain(experiment, options), false, options),
  analyse: ([experiment], options) => train(toTrain(experiment, options), true, options),

  sample: ([experiment], options) => ask("sample", complete(opened(experiment, options)), options),
  score: ([experiment], options) => ask("score", complete(opened(experiment, options)), options),
  transform: ([experiment], options) => ask("transform", complete(opened(experiment, options)), options),
  fill: ([experiment], options) => ask("fill", complete(opened(experiment, options)), options),
  predict: ([experiment], options) => ask("predict", complete(opened(experiment, options)), options),

  plot: ([experiment], options) => plot(complete(opened(experiment, options)), options),
  embed: ([experiment], options) => embed(complete(opened(experiment, options)), options),
  verify,

  async serve(_, options) {
    const address = await serve(packaged("dist/"), wholeNumber("port", options.port, 0, 65535)).catch(
      (error) => {
        throw cannot(`listen on port ${options.port}`, error);
      },
    );
    tell("Open this address in a browser. Ctrl-C stops the server.");
    write(`${address}\n`);
  },

  async link([experiment], options) {
    const { url, byHash } = linkTo(opened(experiment, options), options.base, tell);
    if (byHash) tell("The data is too large for a link, which names it by its hash. Send the file with it.");
    if (url.length > 2000)
      tell(`The link has ${url.length} characters, and some programs cut links at 2,000.`);
    write(`${url}\n`);
  },

  async html([experiment], options) {
    const source = complete(opened(experiment, options));
    await output(source, options.out, () => pageOf(source, tell));
  },

  lessons() {
    const all = lessons();
    const width = Math.max(...all.map(({ name }) => name.length));
    const lines = all.map(({ name, title, experiments: { length } }) => {
      return `${name.padEnd(width)}  ${title}${length > 1 ? ` (${length} experiments)` : ""}\n`;
    });
    return write(lines.join(""));
  },
};

try {
  const { command, operands, options } = parse(process.argv.slice(2));
  await COMMANDS[command](operands, options);
} catch (error) {
  const refused = isRefusal(error);
  tell(
    `cd-playground: ${refused || error instanceof WriteFailure ? error.message : `out of memory, or a fault of ours (${error})`}`,
  );
  process.exitCode = refused ? 2 : 1;
}
