import { Badge, Card, Group, Switch, Text, ThemeIcon, UnstyledButton } from '@mantine/core'
import {
  Bell,
  BookOpen,
  Bot,
  Brain,
  Calculator,
  CalendarClock,
  ChartColumn,
  Clock,
  Code,
  Dices,
  Folder,
  Globe,
  Image,
  MessageSquare,
  MessagesSquare,
  Mic,
  Network,
  Palette,
  Plug,
  Search,
  Shield,
  Smile,
  Sparkles,
  Star,
  Terminal,
  User,
  Users,
} from 'lucide-react'
import type { Output } from '../../api/client.ts'
import { useAction } from '../../api/hooks.ts'
import { Note } from '../../components/layout.tsx'

export type Category = Output<'GET /tools/categories'>[number]

// biome-ignore format: one name a line would triple the file
const ICONS = {
  Bell, BookOpen, Bot, Brain, Calculator, CalendarClock, ChartColumn, Clock, Code, Dices, Folder, Globe, Image,
  MessageSquare, MessagesSquare, Mic, Network, Palette, Plug, Search, Shield, Smile, Sparkles, Star, Terminal, User, Users,
}

const RISKS = {
  safe: ['安全', 'green'],
  medium: ['中风险', 'yellow'],
  high: ['高风险', 'orange'],
  dangerous: ['危险', 'red'],
}

export function CategoryCard({ category, onOpen }: { category: Category; onOpen(): void }) {
  const { key, name, description, toolCount, enabled, tools } = category
  const toggle = useAction('POST /tools/builtin/category/toggle')
  const Icon = ICONS[category.icon]
  const [risk, color] = RISKS[category.risk]
  const usable = tools.filter(({ unavailable }) => !unavailable).length
  return (
    <Card padding={0} pos="relative">
      <UnstyledButton p="md" h="100%" display="grid" style={{ gridTemplateRows: 'auto 1fr auto' }} onClick={onOpen}>
        <Group gap="sm" wrap="nowrap">
          <ThemeIcon size="lg" variant="light" color={enabled ? 'indigo' : 'gray'}>
            <Icon size={18} />
          </ThemeIcon>
          <Text fw={600}>{name}</Text>
        </Group>
        <Note my="xs">{description}</Note>
        <Group gap="xs">
          <Badge color={color}>{risk}</Badge>
          <Note size="xs">
            {toolCount} 个工具{usable < toolCount && `，${usable} 个可用`}
          </Note>
        </Group>
      </UnstyledButton>
      {key !== 'custom' && key !== 'external' && (
        <Switch
          pos="absolute"
          top={23}
          right={16}
          aria-label={`启用${name}`}
          checked={toggle.isPending ? toggle.variables.enabled : enabled}
          onChange={() => toggle.mutate({ category: key, enabled: !enabled })}
        />
      )}
    </Card>
  )
}
