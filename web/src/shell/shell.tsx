import { AppShell, Box, NavLink, Stack, Text } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { Suspense, useCallback, useEffect, useState } from 'react'
import { Link, Redirect, Route, Switch, useLocation } from 'wouter'
import { chosen } from '../api/client.ts'
import { useConfig } from '../api/config.ts'
import { queryClient } from '../api/hooks.ts'
import { type Status, StatusContext } from '../api/status.ts'
import { Loaded, Problem, Waiting } from '../components/layout.tsx'
import { mayLeave } from '../form/unsaved.ts'
import { Header } from './header.tsx'
import { ACCOUNT_DATA, MENU } from './pages.ts'
import { PlaygroundData } from './playground-data.tsx'
import { SafetyNet } from './safety-net.tsx'

export function Shell({ status, problem }: { status: Status; problem: string | undefined }) {
  const [isMenuOpen, menu] = useDisclosure()
  const [location] = useLocation()
  const [account, setAccount] = useState(chosen.account)
  const config = useConfig()
  const trouble = problem ?? config.data?.problem
  const leave = () => {
    menu.close()
    window.scrollTo(0, 0)
  }
  const switchAccount = useCallback((next: string) => {
    chosen.account = next
    setAccount(next)
    void queryClient.invalidateQueries()
  }, [])
  const isGone = account !== '' && !status.accounts.some(({ selfId }) => String(selfId) === account)
  useEffect(() => {
    if (isGone) switchAccount('')
  }, [isGone, switchAccount])

  return (
    <StatusContext value={status}>
      <AppShell
        header={{ height: 56 }}
        navbar={{ width: 208, breakpoint: 'sm', collapsed: { mobile: !isMenuOpen } }}
        padding={{ base: 'sm', sm: 'lg' }}
      >
        <AppShell.Header>
          <Header
            isMenuOpen={isMenuOpen}
            onToggleMenu={menu.toggle}
            account={account}
            onChooseAccount={(next) => mayLeave() && switchAccount(next)}
          />
        </AppShell.Header>
        <AppShell.Navbar p="xs" style={{ overflowY: 'auto' }}>
          <Menu location={location} onPick={leave} />
          <Text size="xs" c="dimmed" mt="auto" px="sm">
            baibao {status.version}
          </Text>
        </AppShell.Navbar>
        <AppShell.Main>
          {trouble && (
            <Box mb="md">
              <Problem>{trouble}</Problem>
            </Box>
          )}
          <SafetyNet key={`${location} ${account}`}>
            <Loaded query={config}>{() => <Pages isNew={status.isSimulated && !status.hasModel} />}</Loaded>
          </SafetyNet>
        </AppShell.Main>
      </AppShell>
    </StatusContext>
  )
}

function Menu({ location, onPick }: { location: string; onPick(): void }) {
  return Object.entries(MENU).map(([section, pages]) => (
    <Stack key={section} gap={0} mb={3}>
      <Text size="xs" c="dimmed" px="sm" py={2}>
        {section}
      </Text>
      {pages.map(({ path, label, icon: Icon }) => (
        <NavLink
          key={path}
          component={Link}
          href={path}
          label={label}
          leftSection={<Icon size={16} />}
          aria-current={location === path ? 'page' : undefined}
          onClick={onPick}
          py={3}
          bdrs="md"
        />
      ))}
    </Stack>
  ))
}

function Pages({ isNew }: { isNew: boolean }) {
  return (
    <Suspense fallback={<Waiting />}>
      <Switch>
        {Object.values(MENU)
          .flat()
          .map(({ path, component: Page }) => (
            <Route key={path} path={path}>
              {ACCOUNT_DATA.includes(path) ? (
                <PlaygroundData>
                  <Page />
                </PlaygroundData>
              ) : (
                <Page />
              )}
            </Route>
          ))}
        <Redirect to={isNew ? '/setup' : '/overview'} replace />
      </Switch>
    </Suspense>
  )
}
