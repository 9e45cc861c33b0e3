<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>10.3</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <codecFactory class="solr.SchemaCodecFactory"/>

  <updateHandler class="solr.DirectUpdateHandler2">
    <updateLog/>
    <!-- Dotori commits each write. These bound the log, and reach a copy that missed a commit. -->
    <autoCommit>
      <maxTime>60000</maxTime>
      <openSearcher>false</openSearcher>
    </autoCommit>
    <autoSoftCommit>
      <maxTime>15000</maxTime>
    </autoSoftCommit>
  </updateHandler>

  <query>
    <maxBooleanClauses>${solr.max.booleanClauses:1024}</maxBooleanClauses>
    <filterCache maxRamMB="64"/>
  </query>

  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="echoParams">none</str>
      <str name="indent">false</str>
    </lst>
  </requestHandler>

  <!-- A version that is no newer than the one in the index is dropped. -->
  <updateRequestProcessorChain name="versions" default="true">
    <processor class="solr.DocBasedVersionConstraintsProcessorFactory">
      <str name="versionField">sequence</str>
      <bool name="ignoreOldUpdates">true</bool>
      <bool name="useFieldCache">true</bool>
    </processor>
    <processor class="solr.DistributedUpdateProcessorFactory"/>
    <processor class="solr.RunUpdateProcessorFactory"/>
  </updateRequestProcessorChain>

  <!-- A signal changes in place, with no new version of its document. -->
  <updateRequestProcessorChain name="signals">
    <processor class="solr.DistributedUpdateProcessorFactory"/>
    <processor class="solr.RunUpdateProcessorFactory"/>
  </updateRequestProcessorChain>
</config>
