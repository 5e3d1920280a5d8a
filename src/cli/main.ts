#!/usr/bin/env node
import { declareAnswerCommand } from "./answer-command.js";
import { declareAroundCommand } from "./around-command.js";
import { declareAttributeCommands } from "./attribute-commands.js";
import { declareBuildCommands } from "./build-commands.js";
import { declareClassifyCommands } from "./classify-commands.js";
import { declareConceptCommands } from "./concept-commands.js";
import { declareCrosswalkCommands } from "./crosswalk-commands.js";
import { declareDiffCommand } from "./diff-command.js";
import { declareDiscoverCommand } from "./discover-command.js";
import { declareDocumentCommands } from "./document-commands.js";
import { declareDraftCommand } from "./draft-command.js";
import { declareEntityCommand } from "./entity-command.js";
import { declareExportCommand } from "./export-command.js";
import { declareHistoryCommands } from "./history-commands.js";
import { declareImportCommand } from "./import-command.js";
import { declareKeyCommands } from "./key-commands.js";
import { declareLanguageCommand } from "./language-command.js";
import { declareLanguageModelCommands } from "./language-model-commands.js";
import { declareLearnCommand } from "./learn-command.js";
import { declareMappingCommands } from "./mapping-commands.js";
import { declareMentionCommands } from "./mention-commands.js";
import { declareModelCommands } from "./model-commands.js";
import { declareNamesCommand } from "./names-command.js";
import { declareOrderCommand } from "./order-command.js";
import { exitCodeOf, program } from "./program.js";
import { declareProposedTermCommands } from "./proposed-term-commands.js";
import { declareQualityCommands } from "./quality-commands.js";
import { declareRelationCommands } from "./relation-commands.js";
import { declareReleaseCommands } from "./release-commands.js";
import { declareReviewCommands } from "./review-commands.js";
import { declareSourcesCommand } from "./sources-command.js";
import { declareSpotCheckCommand } from "./spot-check-command.js";
import { declareSearchCommand } from "./search-command.js";
import { declareServerCommands } from "./server-commands.js";
import { declareTagCommand } from "./tag-command.js";
import { declareVersionCommands } from "./version-commands.js";
import { declareWebhookCommands } from "./webhook-commands.js";

program.commandsGroup("The server:");
declareServerCommands();
declareKeyCommands();

program.commandsGroup("Files:");
declareImportCommand();
declareSourcesCommand();
declareExportCommand();

program.commandsGroup("Reading and editing:");
declareSearchCommand();
declareAroundCommand();
declareEntityCommand();
declareDocumentCommands();
declareMentionCommands();
declareConceptCommands();
declareOrderCommand();
declareAttributeCommands();
declareRelationCommands();
declareMappingCommands();
declareLanguageCommand();
declareHistoryCommands();

program.commandsGroup("Publishing:");
declareQualityCommands();
declareReleaseCommands();
declareDiffCommand();
declareWebhookCommands();

program.commandsGroup("Models and their suggestions:");
declareModelCommands();
declareVersionCommands();
declareLanguageModelCommands();
declareReviewCommands();
declareAnswerCommand();
declareSpotCheckCommand();
declareBuildCommands();
declareDiscoverCommand();
declareProposedTermCommands();
declareDraftCommand();
declareClassifyCommands();
declareNamesCommand();
declareTagCommand();
declareLearnCommand();
declareCrosswalkCommands();

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
