<?xml version="1.0" encoding="UTF-8"?>
<!-- The words. A word's pos names its family in lexicon.xml, and its stem is its predicate. -->
<morph name="restaurants">
  <!-- Any word with a capital letter, and any number. -->
  <entry pos="Name" word="[*NE*]"/>
  <entry pos="Number" word="[*NUM*]"/>

  <entry pos="Pronoun" word="it"/>
  <entry pos="Possessive" word="its" stem="it"/>
  <!-- The realizer service turns "a" into "an" where English needs it. -->
  <entry pos="Determiner" word="a"/>
  <entry pos="Determiner" word="the"/>
  <entry pos="Determiner" word="this"/>

  <entry pos="Adjective" word="poor"/>
  <entry pos="Adjective" word="average"/>
  <entry pos="Adjective" word="decent"/>
  <entry pos="Adjective" word="good"/>
  <entry pos="Adjective" word="very_good"/>
  <entry pos="Adjective" word="excellent"/>
  <entry pos="Adjective" word="outstanding"/>
  <entry pos="Adjective" word="exceptional"/>
  <entry pos="Adjective" word="best"/>

  <entry pos="BareNoun" word="food"/>
  <entry pos="BareNoun" word="service"/>
  <entry pos="BareNoun" word="decor"/>
  <entry pos="BareNoun" word="value"/>
  <entry pos="BareNoun" word="dishes"/>
  <entry pos="BareNoun" word="choices"/>
  <entry pos="CountNoun" word="restaurant"/>
  <entry pos="CountNoun" word="interior"/>
  <entry pos="CountNoun" word="choice"/>
  <entry pos="CountNoun" word="overall_quality"/>
  <entry pos="Attribute" word="food"/>
  <entry pos="Attribute" word="service"/>
  <entry pos="Attribute" word="decor"/>
  <entry pos="Attribute" word="price"/>
  <entry pos="Unit" word="dollars" stem="dollar"/>

  <entry pos="Copula" word="is" stem="be" macros="@singular"/>
  <entry pos="Verb" word="is" stem="be" macros="@singular"/>
  <entry pos="Verb" word="are" stem="be" macros="@plural"/>
  <entry pos="Verb" word="has" stem="have" macros="@singular"/>
  <entry pos="Verb" word="have" macros="@plural"/>
  <entry pos="Verb" word="costs" stem="cost" macros="@singular"/>
  <entry pos="Verb" word="cost" macros="@plural"/>
  <entry pos="Verb" word="serves" stem="serve" macros="@singular"/>
  <entry pos="Verb" word="serve" macros="@plural"/>
  <entry pos="Verb" word="offers" stem="offer" macros="@singular"/>
  <entry pos="Verb" word="offer" macros="@plural"/>

  <entry pos="At" word="at"/>
  <entry pos="With" word="with"/>
  <entry pos="Which" word="which"/>
  <entry pos="ListEnd" word="and"/>
  <entry pos="ListComma" word="," stem="list"/>
  <entry pos="Conjunction" word="and"/>
  <entry pos="Conjunction" word="but"/>
  <entry pos="Conjunction" word="while"/>
  <entry pos="Since" word="since"/>
  <entry pos="However" word="however"/>
  <entry pos="Comma" word=","/>
  <entry pos="FullStop" word="."/>

  <macro name="@singular"><fs id="1" attr="number" val="singular"/></macro>
  <macro name="@plural"><fs id="1" attr="number" val="plural"/></macro>
</morph>
