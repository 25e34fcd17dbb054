import type { Scope } from '../core/scope.ts'
import { SANDBOX_CAPABILITY, sandboxChoice } from '../features/tasks/sandbox/choice.ts'
import { registry } from '../runtime/registry.ts'

/** Lets the policy ask whether there is a sandbox. Nothing is looked for until it does. */
export async function reportSandbox(root: Scope): Promise<void> {
  root.use(registry).capabilities.set(SANDBOX_CAPABILITY, () => root.use(sandboxChoice).absence)
}
