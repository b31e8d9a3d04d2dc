<?xml version="1.0" encoding="UTF-8"?>
<!--
  The families of words. The atomic categories are:

    sentence  a finished sentence      np    a noun phrase       adj    a rating or a cuisine
    s         a clause                 n     a noun              num    a number
    comma     a comma                  attr  food, price...

  The feature "shape" makes lists and compound clauses branch to the right: only a "simple" phrase
  can start one. One ambiguity is left for the plan to settle. Any name can be a place or a cuisine,
  so "serves Thai and Greek dishes" may also serve two things, "Thai" and "Greek dishes".

  The entities abbreviate what OpenCCG's XML spells out at length: &X; indexes a category by the
  variable X, &self; is the word's own predicate, and &left; and &right; are the slashes.
-->
<!DOCTYPE ccg-lexicon [
  <!ENTITY X '<feat attr="index"><lf><nomvar name="X"/></lf></feat>'>
  <!ENTITY Y '<feat attr="index"><lf><nomvar name="Y"/></lf></feat>'>
  <!ENTITY Z '<feat attr="index"><lf><nomvar name="Z"/></lf></feat>'>
  <!ENTITY self '<prop name="[*DEFAULT*]"/>'>
  <!ENTITY predicate '<lf><satop nomvar="X">&self;</satop></lf>'>
  <!ENTITY left '<slash dir="\"/>'>
  <!ENTITY right '<slash dir="/"/>'>
  <!ENTITY simple '<feat attr="shape" val="simple"/>'>
  <!ENTITY compound '<feat attr="shape" val="compound"/>'>
  <!ENTITY singular '<feat attr="number" val="singular"/>'>
  <!ENTITY plural '<feat attr="number" val="plural"/>'>
  <!ENTITY name '<feat attr="name" val="yes"/>'>
  <!ENTITY common '<feat attr="name" val="no"/>'>
  <!ENTITY comma '<atomcat type="comma"><fs><feat attr="lex" val=","/></fs></atomcat>'>
  <!ENTITY modified '<lf><satop nomvar="X">&self;<diamond mode="Mod"><nomvar name="Y"/></diamond></satop></lf>'>
  <!ENTITY arguments '<lf><satop nomvar="X">&self;
    <diamond mode="Arg0"><nomvar name="Y"/></diamond>
    <diamond mode="Arg1"><nomvar name="Z"/></diamond></satop></lf>'>
  <!ENTITY conjuncts '<lf><satop nomvar="X">&self;
    <diamond mode="First"><nomvar name="Y"/></diamond>
    <diamond mode="Next"><nomvar name="Z"/></diamond></satop></lf>'>
  <!ENTITY accompaniment '<lf><satop nomvar="X"><diamond mode="Mod"><nomvar name="Y"/>&self;
    <diamond mode="Arg1"><nomvar name="Z"/></diamond></diamond></satop></lf>'>
]>
<ccg-lexicon name="restaurants">
  <!-- Juniper; Thai -->
  <family name="Name" pos="Name">
    <entry name="place">
      <atomcat type="np"><fs>&X;&simple;&singular;&name;</fs>&predicate;</atomcat>
    </entry>
    <entry name="cuisine">
      <atomcat type="adj"><fs>&X;&simple;</fs>&predicate;</atomcat>
    </entry>
  </family>

  <!-- 24 -->
  <family name="Number" pos="Number">
    <entry name="number">
      <atomcat type="num"><fs>&X;</fs>&predicate;</atomcat>
    </entry>
  </family>

  <!-- it -->
  <family name="Pronoun" pos="Pronoun">
    <entry name="subject">
      <atomcat type="np"><fs>&X;&simple;&singular;&common;</fs>&predicate;</atomcat>
    </entry>
  </family>

  <!-- its (food) -->
  <family name="Possessive" pos="Possessive">
    <entry name="owner">
      <complexcat>
        <atomcat type="np"><fs>&Y;&simple;&singular;&common;</fs></atomcat>
        &right;<atomcat type="attr"><fs>&Y;</fs></atomcat>
        <lf><satop nomvar="Y"><diamond mode="Owner"><nomvar name="X"/>&self;</diamond></satop></lf>
      </complexcat>
    </entry>
  </family>

  <!-- a (Thai restaurant) -->
  <family name="Determiner" pos="Determiner" closed="true" indexRel="det">
    <entry name="singular">
      <complexcat>
        <atomcat type="np"><fs id="1">&X;&singular;&common;</fs></atomcat>
        &right;<atomcat type="n"><fs id="1">&X;</fs></atomcat>
        <lf><satop nomvar="X"><diamond mode="det">&self;</diamond></satop></lf>
      </complexcat>
    </entry>
    <member stem="a"/>
    <member stem="the"/>
    <member stem="this"/>
  </family>

  <!-- good -->
  <family name="Adjective" pos="Adjective">
    <entry name="rating">
      <atomcat type="adj"><fs>&X;&simple;</fs>&predicate;</atomcat>
    </entry>
  </family>

  <!-- (good) food -->
  <family name="BareNoun" pos="BareNoun">
    <entry name="modified">
      <complexcat>
        <atomcat type="np"><fs>&X;&simple;&singular;&common;</fs></atomcat>
        &left;<atomcat type="adj"><fs>&Y;</fs></atomcat>
        &modified;
      </complexcat>
    </entry>
  </family>

  <!-- (Thai) restaurant -->
  <family name="CountNoun" pos="CountNoun">
    <entry name="modified">
      <complexcat>
        <atomcat type="n"><fs>&X;&simple;</fs></atomcat>
        &left;<atomcat type="adj"><fs>&Y;</fs></atomcat>
        &modified;
      </complexcat>
    </entry>
  </family>

  <!-- price, as in "its price" and "the price at Juniper" -->
  <family name="Attribute" pos="Attribute">
    <entry name="attribute">
      <atomcat type="attr"><fs>&X;</fs>&predicate;</atomcat>
    </entry>
  </family>

  <!-- (24) dollars -->
  <family name="Unit" pos="Unit">
    <entry name="amount">
      <complexcat>
        <atomcat type="np"><fs>&X;&simple;&singular;&common;</fs></atomcat>
        &left;<atomcat type="num"><fs>&Y;</fs></atomcat>
        <lf><satop nomvar="X">&self;<diamond mode="Card"><nomvar name="Y"/></diamond></satop></lf>
      </complexcat>
    </entry>
  </family>

  <!-- (Juniper) has (good food) -->
  <family name="Verb" pos="Verb">
    <entry name="transitive">
      <complexcat>
        <atomcat type="s"><fs>&X;&simple;</fs></atomcat>
        &left;<atomcat type="np"><fs id="1">&Y;</fs></atomcat>
        &right;<atomcat type="np"><fs>&Z;</fs></atomcat>
        &arguments;
      </complexcat>
    </entry>
  </family>

  <!-- (its food) is (good) -->
  <family name="Copula" pos="Copula">
    <entry name="predicative">
      <complexcat>
        <atomcat type="s"><fs>&X;&simple;</fs></atomcat>
        &left;<atomcat type="np"><fs id="1">&Y;&common;</fs></atomcat>
        &right;<atomcat type="adj"><fs>&Z;</fs></atomcat>
        &arguments;
      </complexcat>
    </entry>
  </family>

  <!-- (food) at (Juniper) -->
  <family name="At" pos="At" closed="true" indexRel="Place">
    <entry name="place">
      <complexcat>
        <atomcat type="n"><fs>&X;&compound;</fs></atomcat>
        &left;<atomcat type="attr"><fs>&X;</fs></atomcat>
        &right;<atomcat type="np"><fs>&Y;&name;</fs></atomcat>
        <lf><satop nomvar="X"><diamond mode="Place"><nomvar name="Y"/></diamond></satop></lf>
      </complexcat>
    </entry>
    <member stem="at"/>
  </family>

  <!-- (Thai restaurant) with (good food); (it has good food,) with (decent decor) -->
  <family name="With" pos="With">
    <entry name="noun">
      <complexcat>
        <atomcat type="n"><fs>&X;&compound;</fs></atomcat>
        &left;<atomcat type="n"><fs>&X;&simple;</fs></atomcat>
        &right;<atomcat type="np"><fs>&Z;&common;</fs></atomcat>
        &accompaniment;
      </complexcat>
    </entry>
    <entry name="clause">
      <complexcat>
        <atomcat type="s"><fs>&X;&simple;</fs></atomcat>
        &left;<atomcat type="s"><fs>&X;&simple;</fs></atomcat>
        &left;&comma;
        &right;<atomcat type="np"><fs>&Z;&common;</fs></atomcat>
        &accompaniment;
      </complexcat>
    </entry>
  </family>

  <!-- (Juniper,) which (has good food) (,) -->
  <family name="Which" pos="Which" closed="true" indexRel="GenRel">
    <entry name="subject">
      <complexcat>
        <atomcat type="np"><fs>&X;&simple;&singular;&common;</fs></atomcat>
        &left;<atomcat type="np"><fs>&X;&name;</fs></atomcat>
        &left;&comma;
        &right;&comma;
        &right;
        <complexcat>
          <atomcat type="s"><fs>&Y;&simple;</fs></atomcat>
          &left;<atomcat type="np"><fs>&X;&singular;&name;</fs></atomcat>
        </complexcat>
        <lf><satop nomvar="X"><diamond mode="GenRel"><nomvar name="Y"/></diamond></satop></lf>
      </complexcat>
    </entry>
    <member stem="which"/>
  </family>

  <!-- (good food) and (decent decor); (Thai) and (Greek) -->
  <family name="ListEnd" pos="ListEnd">
    <entry name="nouns">
      <complexcat>
        <atomcat type="np"><fs>&X;&compound;&plural;&common;</fs></atomcat>
        &left;<atomcat type="np"><fs>&Y;&simple;</fs></atomcat>
        &right;<atomcat type="np"><fs>&Z;&simple;</fs></atomcat>
        &conjuncts;
      </complexcat>
    </entry>
    <entry name="adjectives">
      <complexcat>
        <atomcat type="adj"><fs>&X;&compound;</fs></atomcat>
        &left;<atomcat type="adj"><fs>&Y;&simple;</fs></atomcat>
        &right;<atomcat type="adj"><fs>&Z;&simple;</fs></atomcat>
        &conjuncts;
      </complexcat>
    </entry>
  </family>

  <!-- (Cuban), (Thai and Greek) -->
  <family name="ListComma" pos="ListComma">
    <entry name="nouns">
      <complexcat>
        <atomcat type="np"><fs>&X;&compound;&plural;&common;</fs></atomcat>
        &left;<atomcat type="np"><fs>&Y;&simple;</fs></atomcat>
        &right;<atomcat type="np"><fs>&Z;&compound;</fs></atomcat>
        &conjuncts;
      </complexcat>
    </entry>
    <entry name="adjectives">
      <complexcat>
        <atomcat type="adj"><fs>&X;&compound;</fs></atomcat>
        &left;<atomcat type="adj"><fs>&Y;&simple;</fs></atomcat>
        &right;<atomcat type="adj"><fs>&Z;&compound;</fs></atomcat>
        &conjuncts;
      </complexcat>
    </entry>
  </family>

  <!-- (Juniper has good food,) but (Nettle has poor food) -->
  <family name="Conjunction" pos="Conjunction">
    <entry name="clauses">
      <complexcat>
        <atomcat type="s"><fs>&X;&compound;</fs></atomcat>
        &left;<atomcat type="s"><fs>&Y;&simple;</fs></atomcat>
        &left;&comma;
        &right;<atomcat type="s"><fs>&Z;</fs></atomcat>
        &conjuncts;
      </complexcat>
    </entry>
  </family>

  <!-- (it is the best choice) since (it has good food); since (it has good food) (,) (it is the best choice) -->
  <family name="Since" pos="Since">
    <entry name="after">
      <complexcat>
        <atomcat type="s"><fs>&X;&compound;</fs></atomcat>
        &left;<atomcat type="s"><fs>&Y;&simple;</fs></atomcat>
        &right;<atomcat type="s"><fs>&Z;</fs></atomcat>
        <lf><satop nomvar="X">&self;
          <diamond mode="Claim"><nomvar name="Y"/></diamond>
          <diamond mode="Reason"><nomvar name="Z"/></diamond></satop></lf>
      </complexcat>
    </entry>
    <entry name="before">
      <complexcat>
        <atomcat type="s"><fs>&X;&compound;</fs></atomcat>
        &right;<atomcat type="s"><fs>&Y;&simple;</fs></atomcat>
        &right;&comma;
        &right;<atomcat type="s"><fs>&Z;</fs></atomcat>
        <lf><satop nomvar="X">&self;
          <diamond mode="Premise"><nomvar name="Z"/></diamond>
          <diamond mode="Claim"><nomvar name="Y"/></diamond></satop></lf>
      </complexcat>
    </entry>
  </family>

  <!-- however (,) (Nettle has poor food) -->
  <family name="However" pos="However">
    <entry name="opening">
      <complexcat>
        <atomcat type="s"><fs>&X;&compound;</fs></atomcat>
        &right;<atomcat type="s"><fs>&Y;</fs></atomcat>
        &right;&comma;
        <lf><satop nomvar="X">&self;<diamond mode="Arg1"><nomvar name="Y"/></diamond></satop></lf>
      </complexcat>
    </entry>
  </family>

  <!-- A comma that means nothing, and is there because another word asks for it. -->
  <family name="Comma" pos="Comma" closed="true" indexRel="*NoSem*">
    <entry name="comma">
      &comma;
    </entry>
    <member stem=","/>
  </family>

  <!-- The full stop says the mood. -->
  <family name="FullStop" pos="FullStop" closed="true" indexRel="mood">
    <entry name="statement">
      <complexcat>
        <atomcat type="sentence"><fs>&X;</fs></atomcat>
        &left;<atomcat type="s"><fs>&X;</fs></atomcat>
        <lf><satop nomvar="X"><diamond mode="mood"><prop name="dcl"/></diamond></satop></lf>
      </complexcat>
    </entry>
    <member stem="."/>
  </family>
</ccg-lexicon>
