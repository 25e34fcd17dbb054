import type { Check, Finding } from '../../runtime/finding.ts'
import { customTools } from './custom-tools.ts'

export const checkCustomTools: Check = async ({ root }) =>
  root
    .use(customTools)
    .list()
    .map(({ file, tools, error }): Finding => {
      if (error)
        return { status: 'fail', subject: '自定义工具', detail: `${error}\n怎么办：改正或删除 data/tools/${file}` }
      const names = tools.map(({ name, replaces }) => (replaces ? `${name}（替换了内置工具）` : name))
      const notes = tools.flatMap(({ note }) => note ?? [])
      const detail = [`${file}：${names.join('、')}`, ...notes].join('\n')
      return { status: notes.length > 0 ? 'note' : 'pass', subject: '自定义工具', detail }
    })
