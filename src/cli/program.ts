import { Command, Option } from 'commander'
import { commandFailure } from '../core/file-access.ts'
import { expandTilde } from '../core/home.ts'
import { maskSecrets } from '../core/secrets.ts'
import { VERSION } from '../core/version.ts'
import { inChinese } from './chinese.ts'

/** A command resolves to its exit code. */
type Handler = (...args: never[]) => Promise<number>

/** Loads a command's code only when it is the one that was asked for. */
function lazily(load: () => Promise<Handler>) {
  return async (...received: unknown[]) => {
    const command = received.at(-1) as Command
    let code = 1
    try {
      const options = { ...command.optsWithGlobals(), surplus: command.args.slice(command.processedArgs.length) }
      code = await (await load())(...([...command.processedArgs, options] as never[]))
    } catch (error) {
      const failure = commandFailure(error)
      console.error(
        maskSecrets(
          failure.kind === 'internal' && error instanceof Error ? `${failure}\n${error.stack}` : `${failure}`,
        ),
      )
    }
    // Exits once the output is flushed, so that a leftover handle cannot keep a finished command alive.
    process.stdout.write('', () => process.stderr.write('', () => process.exit(code)))
  }
}

// A closed pipe, as after `head`, should not print a stack trace.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

const account = new Option('--account <qq>', '用哪个 QQ 账号，官方机器人写 AppID（默认第一个）')

export const program = inChinese(new Command('baibao'))
  .description('百宝：让语言模型在 QQ 里动手做事')
  .version(VERSION, '-V, --version', '显示版本')
  .option('--home <folder>', '配置和数据所在的目录（默认 BAIBAO_HOME 或 ~/.baibao）')

program
  .command('start')
  .description('启动聊天机器人、面板和 /mcp')
  .action(lazily(async () => (await import('./commands/start.ts')).start))

program
  .command('login')
  .description('打印一个一次性的面板登录链接')
  .action(lazily(async () => (await import('./commands/login.ts')).login))

program
  .command('mcp')
  .description('通过 stdio 提供 MCP 服务')
  .option('--tools <set>', 'compact、onebot、all，或逗号连接的类别', 'compact')
  .option('--read-only', '只提供只读工具')
  .addOption(account)
  .action(lazily(async () => (await import('./commands/mcp.ts')).mcp))

program
  .command('call <tool>')
  .description('以主人的身份调用一个工具，输出 JSON')
  .option('--json <arguments>', 'JSON 参数；写 - 则从 stdin 读', '{}')
  .addOption(account)
  .allowExcessArguments()
  .action(lazily(async () => (await import('./commands/call.ts')).call))

const tools = program.command('tools').description('查看工具目录').helpCommand(false)

tools
  .command('list')
  .description('列出全部工具')
  .option('--json', '输出 JSON')
  .action(lazily(async () => (await import('./commands/tools.ts')).listTools))

tools
  .command('search [query...]')
  .description('搜索全部工具；不给 query 则从 stdin 每行读一个')
  .option('--json', '输出 JSON')
  .action(lazily(async () => (await import('./commands/tools.ts')).searchTools))

tools
  .command('new <name>')
  .description('在 data/tools 里创建一个自定义工具；name 以 .ts 结尾则用 TypeScript')
  .action(lazily(async () => (await import('./commands/new-tool.ts')).newTool))

program
  .command('mcp-import')
  .description('从其他客户端的 mcpServers JSON 导入外部 MCP 服务')
  .argument('<file>', '写 - 则从 stdin 读', expandTilde)
  .option('--groups <ids>', '在哪些群里可用，逗号连接')
  .option('--role <role>', '使用它们所需的身份：member、manager、admin 或 owner（默认）')
  .action(lazily(async () => (await import('./commands/mcp-import.ts')).mcpImport))

program
  .command('doctor')
  .description('检查配置和各项连接，并说明怎么修')
  .option('--online', '也逐个探测外部服务')
  .action(lazily(async () => (await import('./commands/doctor.ts')).doctor))

program
  .command('eval')
  .description('在模拟器上给模型出题，看它够不够用、办一件事花多少')
  .option('--model <provider/model>', '测哪个模型（默认 models.chat 的第一个）')
  .option('--jobs <file>', '用自己的题，每行一条 JSON', expandTilde)
  .option('--parallel <count>', '同时做几道题', '1')
  .option('--json', '输出 JSON，进度改写到 stderr')
  .action(lazily(async () => (await import('./commands/eval.ts')).evaluate))

program
  .command('backup')
  .description('把配置和全部数据备份成一个文件')
  .argument('[file]', '可以是目录，默认是当前目录', expandTilde)
  .action(lazily(async () => (await import('./commands/backup.ts')).backup))

program
  .command('restore')
  .description('从备份恢复；被替换的内容留在 data/backups 里')
  .argument('<file>', 'baibao backup 生成的文件', expandTilde)
  .action(lazily(async () => (await import('./commands/restore.ts')).restore))

program
  .command('simulator')
  .description('单独运行模拟器，用每一种协议提供同一个 QQ')
  .option('--dialect <name>', '模拟哪个 OneBot 协议端，例如 llonebot', 'snowluma')
  .option('--http-port <port>', 'OneBot 的 HTTP 端口（默认任选）', '0')
  .option('--ws-port <port>', 'OneBot 的 WebSocket 端口（默认任选）', '0')
  .option('--milky-dialect <name>', '模拟哪个 Milky 协议端，例如 yogurt', 'llbot')
  .option('--milky-port <port>', 'Milky 的端口（默认任选）', '0')
  .option('--official-port <port>', '官方机器人 API 的端口（默认任选）', '0')
  .action(lazily(async () => (await import('./commands/simulator.ts')).simulator))
