import {
  ActionIcon,
  Badge,
  Box,
  Burger,
  Group,
  NativeSelect,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core'
import { LogOut, Moon, Sun } from 'lucide-react'
import { Link } from 'wouter'
import { useAction, useApi } from '../api/hooks.ts'
import { type Status, useStatus } from '../api/status.ts'
import logo from '../logo.svg'
import { PARTS } from '../words.ts'

interface HeaderProps {
  isMenuOpen: boolean
  onToggleMenu(): void
  account: string
  onChooseAccount(account: string): void
}

function summaryOf([first, ...others]: Status['health']): string | undefined {
  if (!first) return undefined
  if (others.some(({ kind }) => kind !== first.kind)) return `${others.length + 1} 处故障`
  return first.kind === 'account' ? '离线' : `${PARTS[first.kind].replace('MCP ', '')}故障`
}

export function Header({ isMenuOpen, onToggleMenu, account, onChooseAccount }: HeaderProps) {
  const { accounts, isSimulated, health } = useStatus()
  const { toggleColorScheme } = useMantineColorScheme()
  const isDark = useComputedColorScheme() === 'dark'
  const logOut = useAction('POST /logout')
  const failing = health.filter(({ state }) => state === 'failing')
  const hasChoice = accounts.length > 1
  const nicknames = useApi('GET /qq/nicknames', {}, { enabled: hasChoice }).data ?? {}
  const known = accounts.flatMap(({ selfId }) =>
    selfId ? { value: String(selfId), label: `${selfId} ${nicknames[selfId] ?? ''}`.trim() } : [],
  )
  return (
    <Group h="100%" px={{ base: 'xs', xs: 'md' }} gap={6} wrap="nowrap">
      <Burger opened={isMenuOpen} onClick={onToggleMenu} hiddenFrom="sm" size="sm" aria-label="菜单" />
      {/* A phone has no room for both the name and the choice of account. */}
      <Group gap="xs" wrap="nowrap" visibleFrom={hasChoice ? 'xs' : undefined}>
        <img src={logo} alt="" width={28} />
        <Text fw={700} size="lg" flex="none">
          百宝
        </Text>
      </Group>
      <Box flex={1} />
      {hasChoice && (
        <NativeSelect
          w={{ base: 120, sm: 200 }}
          flex="none"
          size="xs"
          aria-label="账号"
          data={known}
          value={account}
          onChange={(event) => onChooseAccount(event.currentTarget.value)}
        />
      )}
      <Badge
        component={Link}
        href="/overview"
        size="lg"
        px={8}
        color={failing.length > 0 ? 'red' : isSimulated ? 'yellow' : 'green'}
        title={failing.map(({ name, reason }) => `${name}：${reason}`).join('\n') || '运行状况'}
        style={{ cursor: 'pointer' }}
      >
        {summaryOf(failing) ?? (isSimulated ? '模拟器' : '在线')}
      </Badge>
      <ActionIcon size="lg" variant="subtle" color="gray" aria-label="切换深浅色" onClick={toggleColorScheme}>
        {isDark ? <Sun size={18} /> : <Moon size={18} />}
      </ActionIcon>
      <ActionIcon size="lg" variant="subtle" color="gray" aria-label="退出登录" onClick={() => logOut.mutate({})}>
        <LogOut size={18} />
      </ActionIcon>
    </Group>
  )
}
