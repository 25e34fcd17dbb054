import { toFailure } from '../core/failure.ts'
import type { Scope } from '../core/scope.ts'
import { failedResult, pipelineService, type ToolService } from '../doors/mcp/tool-service.ts'
import { parseToolSet } from '../doors/mcp/tool-set.ts'
import type { Caller } from '../runtime/caller.ts'
import { pipeline } from '../runtime/pipeline.ts'
import { readOnly } from '../runtime/read-only.ts'
import type { RemoteHost } from './remote.ts'

// Whoever can run a command in the home is its owner.

export interface OwnerOptions {
  tools?: string
  /** The switch that made the caller read-only. */
  readOnlyBy?: string
  account?: string
}

export function ownerCaller(via: 'cli' | 'stdio', { readOnlyBy }: OwnerOptions): Caller {
  const restrictions = readOnlyBy ? [readOnly(readOnlyBy, `去掉 ${readOnlyBy}，重启后再调用`)] : []
  return { via, role: 'owner', restrictions }
}

export function ownerService(account: Scope, options: OwnerOptions): ToolService {
  return pipelineService(account.use(pipeline), ownerCaller('stdio', options), parseToolSet(options.tools ?? 'compact'))
}

/** The same, in the running host. */
export function hostService(host: RemoteHost, owner: OwnerOptions): ToolService {
  return {
    list: () => host.ask('list', owner),
    call: (name, args, signal) =>
      host.ask<never>('call', { ...owner, name, args }, signal).catch((error) => failedResult(toFailure(error))),
  }
}
