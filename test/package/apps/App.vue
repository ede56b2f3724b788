<script setup lang="ts">
import type { Tool } from 'mcp-inspector-elements';
import 'mcp-inspector-elements/vue';
import { shallowRef } from 'vue';

defineProps<{ server: string }>();
const tool = shallowRef<Tool>();
</script>

<template>
  <mcp-provider :server="server" store="vue">
    <mcp-tools @mcp-tool-select="(event) => (tool = event.detail.tool)" />
    <aside><mcp-tool-card :tool="tool" /></aside>
    <!-- @vue-expect-error A limit is a number. -->
    <mcp-sessions-table limit="many" />
  </mcp-provider>
</template>
