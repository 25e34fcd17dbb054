import './kit.css'
import '@mantine/notifications/styles.css'
import './styles.css'
import { MantineProvider } from '@mantine/core'
import { Notifications } from '@mantine/notifications'
import { QueryClientProvider } from '@tanstack/react-query'
import { setNonce } from 'get-nonce'
import { createRoot } from 'react-dom/client'
import { Router } from 'wouter'
import { usePageLocation } from './api/address.ts'
import { queryClient } from './api/hooks.ts'
import { askBeforeBrowsingAway, askBeforeLeaving } from './form/unsaved.ts'
import { STYLE_NONCE } from './nonce.ts'
import { Gate } from './shell/gate.tsx'
import { steadyPresses } from './shell/presses.ts'
import { readableColours, theme } from './theme.ts'

// Dialogs lock the page's scrolling with a style element of their own.
setNonce(STYLE_NONCE)
askBeforeBrowsingAway()
steadyPresses()

createRoot(document.getElementById('root') as HTMLElement).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={readableColours}
    defaultColorScheme="auto"
    getStyleNonce={() => STYLE_NONCE}
  >
    <QueryClientProvider client={queryClient}>
      <Notifications position="top-center" limit={3} />
      <Router hook={usePageLocation} aroundNav={askBeforeLeaving}>
        <Gate />
      </Router>
    </QueryClientProvider>
  </MantineProvider>,
)
