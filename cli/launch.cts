#!/usr/bin/env node
// Compiling the command takes longer than rendering a small GIF, so it starts from the bytecode
// that the build saved. Under another version of Node, V8 ignores that and compiles the source.
import fs = require('node:fs');
import vm = require('node:vm');

const filename = `${__dirname}/command.cjs`;
const script = new vm.Script(fs.readFileSync(filename, 'utf8'), {
  filename,
  cachedData: fs.readFileSync(`${__dirname}/command.bytecode`),
});
const command = script.runInThisContext() as (load: NodeJS.Require, path: string) => void;
command(require, filename);

export = script;
