import { expectTypeOf } from 'vitest'
import * as z from 'zod'
import { groupId } from '../../src/runtime/fields/chats.ts'
import { defineTool } from '../../src/runtime/tool.ts'

// Never run: `npm run typecheck` holds what a tool author's editor infers to these lines.

defineTool({
  name: 'probe',
  category: 'custom',
  description: '测试',
  effect: 'read',
  role: 'member',
  input: z.object({ group_id: groupId }),
  // A caller may leave the group out, but the handler always has one.
  run: (args) => expectTypeOf(args).toEqualTypeOf<{ group_id: number }>(),
})
