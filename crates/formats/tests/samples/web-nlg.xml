<?xml version="1.0" encoding="UTF-8"?>
<benchmark>
  <entries>
    <entry eid="Id1">
      <modifiedtripleset>
        <mtriple>Café_Noé | city | Elm_(town)</mtriple>
        <mtriple>Café_Noé | motto | "Salt &amp; smoke"@en</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">Café Noé in Elm has the motto Salt &amp; smoke.</lex>
      <lex lid="Id2"><text>Salt &amp; smoke is the motto of Elm's Café Noé.</text><template>ignored</template></lex>
    </entry>
  </entries>
</benchmark>
