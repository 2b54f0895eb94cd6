<doc id="0a1b2c3d4e5f60718293a4b5c6d7e8f9">
<post author="kit" datetime="2011-04-02T10:00:00" id="p1">
R&amp;B Ltd hired Mira on Monday.
http://example.org/raid-on-karsk
Well rebels fired a rocket at the <a href="http://example.org/">old depot</a> in Karsk.
</post>
<post author="ines" datetime="2011-04-02T10:00:00" id="p2">
<quote orig_author="kit">
Police may arrest the mayor.
</quote>
I wrote to the council.
</post>
</doc>
