#!/usr/bin/env node
import module from 'node:module'

// Checked before the program loads, so that an old Node gets this line rather than a syntax error.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)

if (major < 20 || (major === 20 && minor < 20)) {
  console.error(`baibao 需要 Node.js 20.20 或更新的版本，现在是 ${process.versions.node}`)
  process.exit(1)
}

// From Node 22.8 on, compiled code is kept between runs.
if ('enableCompileCache' in module && typeof module.enableCompileCache === 'function') module.enableCompileCache()

void import('./program.ts').then(({ program }) => program.parseAsync())
