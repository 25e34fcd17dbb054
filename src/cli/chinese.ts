import type { Command } from 'commander'

/** Commander words its usage errors in English only. */
const ERRORS: [RegExp, string][] = [
  [/error: unknown command '(.*)'/, '没有 $1 这个命令'],
  [/error: unknown option '(.*)'/, '没有 $1 这个选项'],
  [/error: missing required argument '(.*)'/, '缺少参数 <$1>'],
  [/error: option '(.*)' argument missing/, '选项 $1 后面缺少值'],
  [/error: required option '(.*)' not specified/, '缺少选项 $1'],
  [/error: option '(.*?)' argument '(.*)' is invalid\./, '选项 $1 不能是 $2。'],
  [/Allowed choices are (.*)\./, '可用的有 $1'],
  [/error: too many arguments.* Expected (\d+) arguments? but got (\d+).*/, '参数太多：最多 $1 个，给了 $2 个'],
  [/\(Did you mean (?:one of )?(.*)\?\)/, '是不是想写 $1？'],
]
const TITLES: Record<string, string> = {
  'Usage:': '用法：',
  'Arguments:': '参数：',
  'Options:': '选项：',
  'Global Options:': '通用选项：',
  'Commands:': '命令：',
}

/** Call before adding commands, which inherit these settings. */
export function inChinese(program: Command): Command {
  return program
    .helpOption('-h, --help', '显示帮助')
    .helpCommand('help [command]', '显示一个命令的帮助')
    .showHelpAfterError('加 --help 查看用法')
    .configureOutput({
      outputError: (text, write) =>
        write(ERRORS.reduce((said, [english, chinese]) => said.replace(english, chinese), text)),
    })
    .configureHelp({
      showGlobalOptions: true,
      styleTitle: (title) => TITLES[title] ?? title,
      optionDescription: ({ description, defaultValue }) =>
        defaultValue === undefined || description.includes('默认')
          ? description
          : `${description}（默认 ${defaultValue}）`,
    })
}
