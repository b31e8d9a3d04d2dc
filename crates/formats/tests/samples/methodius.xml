<?xml version="1.0" encoding="UTF-8"?>
<corpus>
  <exhibit name="bowl1" user="child">
    <content-plan>
      <rst type="joint">
        <fact arg2="grès" pred="made-of" arg1="bowl1,jug2"/>
      </rst>
    </content-plan>
    <logical-forms>
      <lf>
        <node id="e1:state" pred="be" tense="pres">
          <rel name="Arg0"><node id="x1" pred="they"/></rel>
          <rel name="Arg1"><node id="x2" pred="grès"><rel name="Of"><node idref="x1"/></rel></node></rel>
        </node>
      </lf>
    </logical-forms>
    <text>They are grès.</text>
  </exhibit>
</corpus>
