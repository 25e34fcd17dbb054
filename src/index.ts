// What a tool file gets from `import … from 'baibao'`.
export * as z from 'zod'
export { Failure, type FailureKind } from './core/failure.ts'
export { type CustomContext, type CustomToolDefinition, defineTool } from './extensions/custom/library.ts'
export type { Role } from './runtime/roles.ts'
export type { Effect } from './runtime/traits.ts'
