<?xml version="1.0" encoding="utf-8"?>
<problem><judging input-file="input.txt" output-file="output.txt"><testset name="tests">
<time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>6</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test group="a" points="10"/><test group="a" points="10"/><test group="b" points="4"/>
<test group="b" points="26"/><test group="c"/><test points="5" sample="true"/></tests>
<groups><group name="a" points-policy="each-test"/>
<group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>
<group name="c" points-policy="complete-group" points="45"><dependencies><dependency group="b"/></dependencies></group>
</groups></testset></judging>
<assets><checker><source path="files/check.py" type="python.3"/></checker>
<solutions><solution tag="main"><source path="old.py" type="python.2"/></solution></solutions></assets></problem>
